import { z } from 'zod';
import { guard } from '../../backends/guard.ts';
import type { ToolUse } from '../../backends/tool-policy.ts';
import { rulesForPrograms } from './commands/start.ts';
import { defineTool, unlessRefused, type Tool } from './define.ts';

const byBackend = new Map<string, Tool>();

export function delegateTo(backend: string): Tool {
  const tool = byBackend.get(backend) ?? define(backend);
  byBackend.set(backend, tool);
  return tool;
}

function define(backend: string): Tool {
  return defineTool({
    name: `delegate_${backend.replaceAll(/\W/g, '_')}`,
    description: `Hand a job to the ${backend} agent. It sees the files but not this conversation.`,
    kind: 'agent',
    policy: 'Agent',
    effect: 'keeps',
    input: {
      prompt: z.string().trim().min(1),
      mode: z.enum(['read-only', 'workspace-write']).default('read-only'),
      model: z.string().min(1).optional(),
    },
    async run({ prompt, mode, model }, call) {
      const readOnly = mode === 'read-only';
      const uses: ToolUse[] = [
        ...(readOnly ? [] : [{ kind: 'edit', name: 'Write', path: call.session.cwd } as const]),
        { kind: 'tool', name: 'Agent', harmless: false, detail: `${backend}, ${mode}:\n${prompt}` },
      ];
      await unlessRefused(guard(rulesForPrograms(call), uses, call.signal));
      return call.workbench.delegate({ backend, prompt, model, readOnly, parent: call.id }, call.signal);
    },
  });
}
