import which from 'which';
import { messageOf } from '../../domain/errors.ts';
import { createBubblewrap } from '../../system/bubblewrap.ts';
import { collect } from '../../system/collect.ts';
import { launch, type Sandbox } from '../../system/launcher.ts';
import type { PathRule } from '../../system/sandbox-policy.ts';

const RETRY_AFTER_MS = 5000;
const SELF_TEST_TIMEOUT_MS = 10_000;

export type SandboxSupport =
  | { works: true; path: string; create(rules: readonly PathRule[]): Sandbox }
  | { works: false; problem: string; fix: string | null };

let known: Promise<SandboxSupport> | undefined;

/** Whether this machine can confine a task. A no is soon forgotten, so installing the tool needs no restart. */
export function findSandbox(): Promise<SandboxSupport> {
  known ??= selfTest().then((support) => {
    if (!support.works) setTimeout(() => (known = undefined), RETRY_AFTER_MS).unref();
    return support;
  });
  return known;
}

async function selfTest(): Promise<SandboxSupport> {
  if (process.platform !== 'linux') return { works: false, problem: 'Skein has a sandbox only on Linux.', fix: null };
  const path = which.sync('bwrap', { nothrow: true });
  if (path === null) {
    return { works: false, problem: 'bubblewrap is not installed.', fix: 'sudo apt install bubblewrap' };
  }
  const create = (rules: readonly PathRule[]): Sandbox => createBubblewrap(path, rules);
  // In a sandbox that confines, the shell is among the first few processes and cannot write to /tmp.
  const argv = ['/bin/sh', '-c', '[ "$$" -lt 10 ] && [ ! -w /tmp ]'];
  const complaint = await collect(launch({ argv, cwd: '/', environment: {}, sandbox: create([]) }), {
    signal: AbortSignal.timeout(SELF_TEST_TIMEOUT_MS),
  }).then(({ code, stderr }) => (code === 0 ? null : stderr.trim() || 'it did not confine a command'), messageOf);
  if (complaint === null) return { works: true, path, create };
  const fix =
    'allow unprivileged user namespaces for bwrap; on Ubuntu, enable the bwrap-userns-restrict AppArmor profile';
  return { works: false, problem: `bubblewrap does not work here (${complaint}).`, fix };
}
