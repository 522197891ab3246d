import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import type { SessionHost } from './backend.ts';
import { judge, type Approval, type ToolRules, type ToolUse } from './tool-policy.ts';

/** Close to the longest delay that a timer can hold: 23 days. */
export const LONGEST_WAIT_SECONDS = 2_000_000;
/** A CLI runs the tool when its hook times out, so an approval is given up first. */
const APPROVAL_DEADLINE_MS = (LONGEST_WAIT_SECONDS - 60) * 1000;

/** Applies the tool policy to the real disk and the real user. Resolves to why `uses` are refused, or to null. */
export async function guard(
  options: ToolRules & { host: SessionHost },
  uses: readonly ToolUse[],
  withdrawn: AbortSignal,
): Promise<string | null> {
  try {
    const rules = { ...options, cwd: landingPath(options.cwd) };
    for (const use of uses.flatMap((wanted) => withRealPaths(options, wanted))) {
      const ruling = judge(rules, use);
      if (ruling.rule === 'deny') return ruling.reason;
      const refusal = ruling.rule === 'ask' ? await askApproval(options.host, ruling.approval, withdrawn) : null;
      if (refusal !== null) return refusal;
    }
    return null;
  } catch (error) {
    return `Refused, because it could not be checked: ${messageOf(error)}`;
  }
}

/** Resolves to why the user refused, or to null. */
export async function askApproval(host: SessionHost, ask: Approval, withdrawn: AbortSignal): Promise<string | null> {
  const answer = await host.ask(ask, AbortSignal.any([withdrawn, AbortSignal.timeout(APPROVAL_DEADLINE_MS)]));
  if (answer?.kind !== 'approval') return 'The user did not answer.';
  return answer.allow ? null : `The user refused this. ${answer.reason ?? ''}`.trim();
}

function withRealPaths({ cwd, confinement }: ToolRules, use: ToolUse): ToolUse[] {
  if (use.kind !== 'edit' || confinement !== 'guarded') return [use];
  if (/^[~\s]|\s$|^$/.test(use.path)) throw new Error(`"${use.path}" is not a plain path`);
  // `link/../file` is one place to the kernel and another to a program that tidies the path first. Both must pass.
  const readings = [isAbsolute(use.path) ? use.path : `${cwd}${sep}${use.path}`, resolve(cwd, use.path)];
  return readings.map((path) => ({ ...use, path: landingPath(path) }));
}

/** Where a write to `path` would land, though it may not exist yet. Throws on a link that leads nowhere. */
function landingPath(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return join(landingPath(dirname(path)), basename(path));
}
