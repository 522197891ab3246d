import type { TaskTool } from '../backend.ts';

export function callTaskTool(tools: readonly TaskTool[], name: unknown, input: unknown): ReturnType<TaskTool['call']> {
  const tool = tools.find((candidate) => candidate.name === name);
  return tool?.call(input) ?? Promise.resolve({ ok: false, text: `This step has no tool "${String(name)}"` });
}
