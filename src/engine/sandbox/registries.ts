import { join } from 'node:path';
import { userFolder } from '../../kit/folders.ts';
import { readUserText } from '../../kit/text/user-file.ts';
import type { Environment } from '../../system/child.ts';

export const REGISTRY_VARIABLES = ['NPM_TOKEN', 'NODE_AUTH_TOKEN', 'YARN_NPM_AUTH_TOKEN', 'CARGO_REGISTRY_TOKEN'];

const PUBLIC_REGISTRIES = [
  ['registry.npmjs.org', 'registry.yarnpkg.com', 'pypi.org', 'files.pythonhosted.org'],
  ['index.crates.io', 'static.crates.io', 'proxy.golang.org', 'sum.golang.org'],
].flat();
const ADDRESS_VARIABLES = /^(?:npm_config_registry|PIP_(?:EXTRA_)?INDEX_URL|UV_INDEX_URL|GOPROXY)$/i;

/** Builds need these for their other settings, so they are hidden only when they hold a login too. */
const SETTINGS_FILES = [
  ['.npmrc', '.yarnrc.yml', '.bunfig.toml', '.config/pip/pip.conf', '.pip/pip.conf', '.config/uv/uv.toml'],
  ['.m2/settings.xml', '.gradle/gradle.properties', '.cargo/config.toml'],
].flat();
const LOGIN_FILES = ['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials'];
const HOLDS_A_LOGIN = /_auth|password|npmAuth|token\s*=|:\/\/[^\s/]+@/i;

function read(file: string): string {
  try {
    return readUserText(file) ?? '';
  } catch {
    return '';
  }
}

/** The files in the home folder that may hold a login to a registry. */
export function registryLogins(home: string): string[] {
  return [...LOGIN_FILES, ...SETTINGS_FILES.filter((name) => holdsLogin(join(home, name)))];
}

export function holdsLogin(file: string): boolean {
  return HOLDS_A_LOGIN.test(read(file));
}

/** The user's npm settings without their logins, or null if they hold none. Hiding all would change the registry. */
export function npmrcWithoutLogins(variables: Environment): string | null {
  const text = read(join(userFolder(variables), '.npmrc'));
  if (!HOLDS_A_LOGIN.test(text)) return null;
  const lines = text.replaceAll(/:\/\/[^\s/]+@/g, '://').split('\n');
  return lines.filter((line) => !HOLDS_A_LOGIN.test(line) && !/^\s*key\s*=/.test(line)).join('\n');
}

/** The public ones, and those that the user has set up. A project's own files name none: an agent can edit them. */
export function registryHosts(variables: Environment): string[] {
  const lines = SETTINGS_FILES.flatMap((name) => read(join(userFolder(variables), name)).split('\n'));
  const settings = [
    ...lines.filter((line) => /^[^#;]*(?:registry|index)/i.test(line)),
    ...Object.entries(variables).flatMap(([name, value]) => (ADDRESS_VARIABLES.test(name) ? value : [])),
  ];
  return [...PUBLIC_REGISTRIES, ...settings.flatMap((text) => text.match(/https?:\/\/[^\s"',|]+/g) ?? [])];
}
