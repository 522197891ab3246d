import { text, wire, type Wire } from '../../common/wire.ts';
import type { ToolUse } from '../../tool-policy.ts';
import { BOOKKEEPING, usesOf } from '../tools.ts';

const NAMES = new Map([
  ...Object.entries({
    run_shell_command: 'Bash',
    monitor: 'Bash',
    read_file: 'Read',
    zoom_image: 'Read',
    write_file: 'Write',
    edit: 'Edit',
    notebook_edit: 'Edit',
    grep_search: 'Grep',
    glob: 'Glob',
    list_directory: 'Glob',
    web_fetch: 'WebFetch',
    web_search: 'WebSearch',
    agent: 'Agent',
    skill: 'Skill',
  }),
  ...'todo_write ask_user_question tool_search task_stop get_goal list_agents'
    .split(' ')
    .map((name) => [name, BOOKKEEPING] as const),
]);

/** It tells of a refusal twice: as the call's result, and as if the model had said so. */
const BLOCKED_BY_HOOK = /^✗ \*\*PreToolUse blocked\*\*/;

const nameOf = (tool: unknown): string | undefined => NAMES.get(text(tool)) ?? (text(tool) || undefined);

export function named(call: Wire): Wire {
  const { _meta: meta, rawOutput } = call;
  return { ...call, name: nameOf(wire(meta).toolName), exitCode: wire(rawOutput).exitCode };
}

export function usesOfHookCall({ hook_event_name: event, tool_name: tool, tool_input: rawInput }: Wire): ToolUse[] {
  return event === 'UserPromptSubmit' ? [] : usesOf({ name: nameOf(tool), rawInput });
}

export function translate(method: string, params: Wire): Wire[] {
  if (method !== 'session/update') return [];
  const update = wire(params.update);
  if (update.toolCallId !== undefined) return [named(update)].filter(({ name }) => name !== BOOKKEEPING);
  const { _meta: meta, content } = update;
  const { usage } = wire(meta);
  if (usage !== undefined) return [update, { ...wire(usage), sessionUpdate: 'tokens' }];
  return BLOCKED_BY_HOOK.test(text(wire(content).text)) ? [] : [update];
}
