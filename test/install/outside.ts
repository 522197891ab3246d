import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const CHECKOUT = resolve(import.meta.dirname, '../..');

/** The shell of a user outside the checkout: the machine's own Node comes first, and no `npm run` surrounds it. */
export const userShell: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|SKEIN_|XEZ_|VITEST|NODE_ENV)/.test(name)),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

const ownVersion = execFileSync('node', ['-p', 'process.versions.node'], { env: userShell, encoding: 'utf8' });
export const machineNodeIsOld = ownVersion.localeCompare('22.19', 'en', { numeric: true }) < 0;

export function run([program = '', ...args]: string[], cwd: string, variables: NodeJS.ProcessEnv = {}) {
  return promisify(execFile)(program, args, { cwd, env: { ...userShell, ...variables } });
}

export async function commitAll(folder: string): Promise<void> {
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const steps = [['init'], ['add', '--all'], ['commit', '--allow-empty', '--message=Start']];
  mkdirSync(folder, { recursive: true });
  for (const step of steps) await run([...git, ...step], folder, { GIT_CONFIG_GLOBAL: '/dev/null' });
}

/** A fresh clone of the files as they are now, committed or not. */
export async function cloneCheckout(folder: string): Promise<void> {
  const { stdout } = await run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], CHECKOUT);
  const files = stdout.split('\0').filter((file) => file !== '' && existsSync(join(CHECKOUT, file)));
  for (const file of files) cpSync(join(CHECKOUT, file), join(folder, file));
  await commitAll(folder);
}
