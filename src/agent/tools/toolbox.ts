import { detailOf, isWire, parseJson, wire } from '../../backends/common/wire.ts';
import { guard } from '../../backends/guard.ts';
import { messageOf, SkeinError } from '../../domain/errors.ts';
import { isSecret } from '../../system/environment.ts';
import { createRedactor } from '../../system/redaction.ts';
import { readMcpConfig } from './added/mcp-config.ts';
import { McpServers } from './added/mcp.ts';
import { Jobs } from './commands/jobs.ts';
import { unlessRefused, type Call, type ToolSession } from './define.ts';
import { Shelf } from './shelf.ts';
import { capped } from './text.ts';
import type { OpenToolbox, ToolCall, ToolResult } from './tool.ts';

/** Each tool has a smaller limit of its own. This one is for what none of them foresaw. */
const MAX_RESULT_CHARACTERS = 300 * 1024;
const JUDGED_BY_SUBJECT = new Set(['Bash', 'Edit', 'Write']);

export const openToolbox: OpenToolbox = async (session, workbench, loaded, seen) => {
  const secrets = Object.entries(session.environment).flatMap(([name, value]) => (isSecret(name, value) ? value : []));
  const redactor = createRedactor(secrets);
  const shared: ToolSession = {
    session,
    workbench,
    redactor,
    seen: new Map(seen),
    jobs: new Jobs(),
    approved: new Set(),
  };
  const shelf = new Shelf(shared, new McpServers(shared, await readMcpConfig(shared)), loaded);
  const closing = new AbortController();
  const running = new Set<Promise<ToolResult>>();

  return {
    offered: () => shelf.offered().map((tool) => tool.definition()),
    isReadOnly: ({ name }) => shelf.find(name)?.effect === 'reads',
    describe(call) {
      const tool = shelf.find(call.name);
      const input = wire(inputOf(call));
      return tool ? { kind: tool.kind, ...tool.show(input) } : { kind: 'other', subject: '', detail: detailOf(input) };
    },
    async run(call, interrupted) {
      const signal = AbortSignal.any([interrupted, closing.signal]);
      const work = perform(shelf, call, { ...shared, id: call.id, signal }).catch((error: unknown) => ({
        ok: false,
        text: signal.aborted ? 'The call was interrupted.' : messageOf(error) || String(error),
      }));
      running.add(work);
      const result = await work;
      running.delete(work);
      return { ...result, text: redactor.redact(capped(result.text, MAX_RESULT_CHARACTERS)) };
    },
    loaded: () => [...shelf.loaded],
    seen: shared.seen,
    async close() {
      closing.abort();
      await Promise.all(running);
      await Promise.all([shared.jobs.stopAll(), shelf.close()]);
    },
  };
};

function inputOf({ input }: ToolCall): unknown {
  return typeof input === 'string' ? parseJson(input || '{}') : (input ?? {});
}

async function perform(shelf: Shelf, wanted: ToolCall, call: Call): Promise<ToolResult> {
  call.signal.throwIfAborted();
  const tool = await shelf.take(wanted.name, call.signal);
  const input = inputOf(wanted);
  if (!isWire(input)) throw new SkeinError('invalid', 'The input must be one JSON object. Mend it and call again.');
  const { policy, effect } = tool;
  if (policy !== null && !JUDGED_BY_SUBJECT.has(policy)) {
    const detail = effect === 'acts' ? detailOf(input) : undefined;
    await unlessRefused(
      guard(call.session, [{ kind: 'tool', name: policy, harmless: effect !== 'acts', detail }], call.signal),
    );
  }
  const result = await tool.run(input, call);
  return typeof result === 'string' ? { ok: true, text: result } : result;
}
