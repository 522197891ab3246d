import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Cli } from '../../backends/backend.ts';
import { BACKENDS } from '../../backends/registry.ts';
import { KIT_FOLDERS, userFolder } from '../../kit/folders.ts';
import type { Settings } from '../../kit/settings/table.ts';
import type { Environment } from '../../system/child.ts';
import { resolveLinks } from '../../system/paths.ts';
import type { PathRule, ProtectedPath } from '../../system/sandbox-policy.ts';
import { credentialRules } from './grants.ts';

/** The host's sockets live here: its session bus, ssh agent, Docker, tmux and display. */
const REPLACED_FOLDERS = ['/tmp', '/var/tmp', '/run'];
/** What some systems keep under /run and cannot do without. */
const SYSTEM_PATHS = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver'];

/** Each tool's own variable for its cache, and the folder that it gets. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GRADLE_USER_HOME: 'gradle',
};

export interface Surroundings {
  settings: Settings;
  variables: Environment;
  /** Our state and the other tasks. */
  hidden: readonly string[];
  readable: readonly string[];
  writable: readonly string[];
  /** The user's own folder, when the task works there. */
  inPlace: { folder: string; gitDirectory: string | null } | null;
  /** The agent CLI that is to run, if one is. */
  agent: { cli: Cli; executable: string } | null;
}

export function cacheVariables(cacheFolder: string): Environment {
  return Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cacheFolder, folder)]));
}

/** All of the `workspace` profile but the task's own files. */
export function workspaceProfile(around: Surroundings): PathRule[] {
  const { variables, agent, inPlace } = around;
  const tools = (variables.PATH ?? '').split(delimiter).filter((path) => isAbsolute(path));
  const otherAgents = BACKENDS.flatMap(({ cli }) => (cli && cli !== agent?.cli ? cli.configHome(variables) : []));
  const inCheckout = [
    ...KIT_FOLDERS.map((path) => ({ path })),
    ...BACKENDS.flatMap(({ cli }) => cli?.protectedInCheckout ?? []),
  ];
  return [
    // These only matter where they lie in a folder that is replaced or hidden below.
    ...rules('read', [...SYSTEM_PATHS, userFolder(variables), ...tools.map(packageAround), ...around.readable]),
    ...rules('scratch', REPLACED_FOLDERS),
    ...rules('hide', [...around.hidden, ...otherAgents]),
    ...credentialRules(around.settings, variables),
    ...rules('write', around.writable),
    ...(agent ? agentRules(agent.cli, agent.executable, variables) : []),
    ...(inPlace === null
      ? []
      : protect(
          inPlace.folder,
          inCheckout.map((path) => unseenBy(inPlace.gitDirectory, path)),
        )),
  ];
}

function agentRules(cli: Cli, executable: string, variables: Environment): PathRule[] {
  const home = cli.configHome(variables);
  if (!existsSync(home)) mkdirSync(home, { recursive: true, mode: 0o700 });
  const program = resolveLinks(executable);
  return [
    ...rules('read', [dirname(executable), dirname(program)].map(packageAround)),
    { access: 'write', path: home },
    { access: 'protect', path: program },
    ...protect(home, cli.protectedInHome),
  ];
}

function unseenBy(gitDirectory: string | null, guarded: ProtectedPath): ProtectedPath {
  if (gitDirectory === null) return guarded;
  return { ...guarded, unseenByGit: { excludeFile: join(gitDirectory, 'info/exclude'), pattern: `/${guarded.path}` } };
}

/** A program under node_modules needs its neighbours. */
function packageAround(folder: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(folder)?.[0] ?? folder;
}

function rules(access: 'read' | 'write' | 'hide' | 'scratch', paths: readonly string[]): PathRule[] {
  return [...new Set(paths)].map((path) => ({ access, path }));
}

function protect(folder: string, paths: readonly ProtectedPath[]): PathRule[] {
  return paths.map((guarded) => ({ ...guarded, access: 'protect', path: join(folder, guarded.path) }));
}
