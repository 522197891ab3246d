import { hash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Backend } from '../../backends/backend.ts';
import type { Child, Environment } from '../../system/child.ts';
import { KeyedMutex } from '../../system/keyed-mutex.ts';
import { launch } from '../../system/launcher.ts';
import type { StateFolder } from '../../system/state-folder.ts';
import type { NoSandbox } from './find-sandbox.ts';

const MARK_FORMAT = 1;

/** Tasks that start together wait for one answer. */
const trials = new KeyedMutex();

export interface LoginTrial {
  home: StateFolder;
  backend: Backend;
  executable: string;
  environment: Environment;
  signal: AbortSignal;
  /** Starts a command in the sandbox, away from any project. */
  inside: (argv: readonly string[], variables?: Environment) => Child;
}

/**
 * A login can lie where the sandbox does not reach, as in a desktop keyring. So each backend is asked once on each
 * machine whether it is still logged in inside. Returns why it has no sandbox, or null. A failure is not remembered.
 */
export async function testLogin(trial: LoginTrial): Promise<NoSandbox | null> {
  const { home, backend, executable, environment } = trial;
  const about = { format: MARK_FORMAT, executable, configHome: backend.cli?.configHome(environment) };
  const mark = join(marksOf(home, backend), `${hash('sha256', JSON.stringify(about)).slice(0, 12)}.json`);
  return trials.run(mark, async () => {
    const lack = existsSync(mark) ? null : await compareLogins(trial);
    if (lack !== null || existsSync(mark)) return lack;
    mkdirSync(dirname(mark), { recursive: true });
    writeFileSync(mark, `${JSON.stringify(about)}\n`);
    return null;
  });
}

/** The login that comes next may be kept somewhere else. */
export function forgetLoginTests(home: StateFolder, backend: Backend): void {
  rmSync(marksOf(home, backend), { recursive: true, force: true });
}

function marksOf(home: StateFolder, backend: Backend): string {
  return join(home.path, 'self-tests', backend.id);
}

async function compareLogins({
  backend,
  executable,
  environment,
  inside,
  signal,
}: LoginTrial): Promise<NoSandbox | null> {
  const driver = await backend.load();
  const isLoggedIn = (start: LoginTrial['inside']): Promise<boolean> =>
    driver.probe({ environment, launch: (args, variables) => start([executable, ...args], variables) }).then(
      ({ loggedIn }) => loggedIn,
      () => (signal.throwIfAborted(), false),
    );
  const outside: LoginTrial['inside'] = (argv, variables) =>
    launch({ argv, cwd: '/', environment: { ...environment, ...variables } });
  // The third probe rules out a passing fault.
  if (!(await isLoggedIn(inside)) && (await isLoggedIn(outside)) && !(await isLoggedIn(inside))) {
    return {
      works: false,
      problem: `${backend.label} is logged in, but not inside the sandbox.`,
      fix: 'keep its login in its config home or a variable, or name the path that it needs with "skein sandbox allow"',
    };
  }
  return null;
}
