import type { SessionOptions, TaskTool } from '../backend.ts';
import { guard } from '../guard.ts';
import type { ToolUse } from '../tool-policy.ts';

/** What a session adds to the tools of a CLI that loads a plugin of ours, by name. */
export interface Additions {
  readonly taskTools: readonly string[];
  readonly servers: readonly string[];
}

/** What the plugin is told, whether of a task tool or by the guard. It throws `text` unless `ok`. */
export type Outcome = Awaited<ReturnType<TaskTool['call']>>;

export type ToolDeclaration = Omit<TaskTool, 'call'>;

export function declarationsOf(tools: readonly TaskTool[]): ToolDeclaration[] {
  return tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
}

/** The plugins put `skein_` before the name of a task tool. */
export function taskToolOf(tool: string, { taskTools }: Additions): string | undefined {
  return taskTools.find((name) => tool === `skein_${name}`);
}

export async function rule(
  options: SessionOptions,
  uses: readonly ToolUse[],
  withdrawn: AbortSignal,
): Promise<Outcome> {
  const refusal = await guard(options, uses, withdrawn);
  return { ok: refusal === null, text: refusal ?? '' };
}
