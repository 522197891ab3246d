import type { TaskTool } from '../../backends/backend.ts';
import { isWire, parseJson, wire, type Wire } from '../../backends/common/wire.ts';
import { guard } from '../../backends/guard.ts';
import { messageOf, SkeinError } from '../../domain/errors.ts';
import { isSecret } from '../../system/environment.ts';
import { createRedactor } from '../../system/redaction.ts';
import { unlessAborted } from '../../system/unless-aborted.ts';
import { CORE_TOOLS, FURTHER_TOOLS } from './catalog.ts';
import { Jobs } from './commands/jobs.ts';
import { compact, foreignTool, unlessRefused, type Call, type Tool, type ToolSession } from './define.ts';
import type { OpenToolbox, ToolResult } from './tool.ts';

export const openToolbox: OpenToolbox = async (session, workbench) => {
  const secrets = Object.entries(session.environment).flatMap(([name, value]) => (isSecret(name, value) ? value : []));
  const shared: ToolSession = {
    session,
    workbench,
    redactor: createRedactor(secrets),
    seen: new Map(),
    jobs: new Jobs(),
    approved: new Set(),
  };
  const core = [...CORE_TOOLS, ...session.taskTools.map(taskTool)];
  const find = (name: string): Tool | undefined => [...core, ...FURTHER_TOOLS].find((tool) => tool.name === name);
  return {
    offered: () => core.map((tool) => tool.definition()),
    isReadOnly: ({ name }) => find(name)?.effect === 'reads',
    describe: ({ name, input }) => ({
      kind: find(name)?.kind ?? 'other',
      subject: '',
      ...find(name)?.show(wire(input)),
    }),
    async run({ id, name, input }, signal) {
      try {
        const tool = find(name);
        if (!tool) throw new SkeinError('not_found', `There is no tool "${name}".`);
        const result = await use(tool, asObject(input), { ...shared, id, signal });
        return { ...result, text: shared.redactor.redact(result.text) };
      } catch (error) {
        return { ok: false, text: shared.redactor.redact(messageOf(error)) };
      }
    },
    loaded: () => [],
    close: () => shared.jobs.stopAll(),
  };
};

function asObject(input: unknown): Wire {
  const value = typeof input === 'string' ? parseJson(input || '{}') : (input ?? {});
  if (isWire(value)) return value;
  throw new SkeinError('invalid', 'The input must be one JSON object. Mend it and call again.');
}

async function use(tool: Tool, input: Wire, call: Call): Promise<ToolResult> {
  const { policy } = tool;
  if (policy !== null && !['Bash', 'Edit', 'Write'].includes(policy)) {
    await unlessRefused(
      guard(call.session, [{ kind: 'tool', name: policy, harmless: tool.effect !== 'acts' }], call.signal),
    );
  }
  const result = await tool.run(input, call);
  return typeof result === 'string' ? { ok: true, text: result } : result;
}

function taskTool(tool: TaskTool): Tool {
  const traits = {
    name: tool.name,
    description: tool.description,
    kind: 'other',
    policy: null,
    effect: 'keeps',
  } as const;
  return foreignTool(traits, compact(tool.inputSchema), (input, { signal }) => unlessAborted(tool.call(input), signal));
}
