import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { userFolder } from '../../kit/folders.ts';
import type { Settings } from '../../kit/settings/table.ts';
import type { Environment } from '../../system/child.ts';
import type { PathRule } from '../../system/sandbox-policy.ts';

interface Grant {
  /** In the user's home folder. */
  stores: string[];
  variables: string[];
  sockets?(variables: Environment): Array<string | undefined>;
}

const GRANTS: Record<string, Grant> = {
  github: {
    stores: ['.config/gh', '.git-credentials', '.config/git/credentials'],
    variables: ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GH_HOST'],
  },
  ssh: { stores: ['.ssh'], variables: ['SSH_AUTH_SOCK'], sockets: (variables) => [variables.SSH_AUTH_SOCK] },
  docker: {
    stores: ['.docker'],
    variables: ['DOCKER_HOST', 'DOCKER_CONTEXT'],
    sockets: (variables) => [variables.DOCKER_HOST?.replace('unix://', '') ?? '/var/run/docker.sock'],
  },
};

/** Hidden until the user names the path itself. */
const OTHER_STORES = [
  ['.aws', '.azure', '.config/gcloud', '.kube', '.terraform.d', '.vault-token', '.config/op', '.config/glab-cli'],
  ['.gnupg', '.netrc', '.pgpass', '.my.cnf', '.password-store', '.local/share/keyrings', '.cache/git/credential'],
  ['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.git-credential-cache'],
  ['.mozilla', '.config/google-chrome', '.config/chromium', '.config/BraveSoftware', '.config/microsoft-edge'],
  ['.bash_history', '.zsh_history', '.local/share/fish', '.local/share/opencode', '.pi', '.gemini', '.copilot'],
  ['.skein', '.xezar', '.cezar'],
].flat();

/** Builds need these for their registry settings, so they are hidden only when they hold a credential too. */
const REGISTRY_FILES = ['.npmrc', '.yarnrc.yml'];

export function grantedVariables({ sandboxAllow }: Settings): string[] {
  return sandboxAllow.flatMap((name) => GRANTS[name]?.variables ?? []);
}

/** Hides the well-known credential stores, but for those granted. A granted path can also be written. */
export function credentialRules({ sandboxAllow }: Settings, variables: Environment): PathRule[] {
  const inHome = (name: string): string => join(userFolder(variables), name);
  const withheld = Object.entries(GRANTS).flatMap(([name, { stores }]) => (sandboxAllow.includes(name) ? [] : stores));
  const hidden = [...withheld, ...OTHER_STORES, ...REGISTRY_FILES.filter((name) => holdsCredential(inHome(name)))];
  const paths = sandboxAllow.filter((name) => isAbsolute(name));
  const sockets = sandboxAllow.flatMap((name) => GRANTS[name]?.sockets?.(variables) ?? []);
  return [
    ...hidden.map(inHome).flatMap((path): PathRule[] => (paths.includes(path) ? [] : [{ access: 'hide', path }])),
    ...sockets.flatMap((path): PathRule[] => (path && isAbsolute(path) ? [{ access: 'read', path }] : [])),
    ...paths.filter((path) => existsSync(path)).map((path): PathRule => ({ access: 'write', path })),
  ];
}

function holdsCredential(file: string): boolean {
  try {
    return /_auth|_password|npmAuth/.test(readFileSync(file, 'latin1'));
  } catch {
    return false;
  }
}
