import { signed, text, wires, type Wire } from '../../src/backends/common/wire.ts';
import { nextStep, type HistoryEntry, type Step } from './script.ts';
import { newId, TOKENS_PER_REPLY, type WireFormat } from './wire-format.ts';

const { inputTokens, cacheReadTokens, outputTokens } = TOKENS_PER_REPLY;
const USAGE = {
  input_tokens: inputTokens + cacheReadTokens,
  input_tokens_details: { cached_tokens: cacheReadTokens },
  output_tokens: outputTokens,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: inputTokens + cacheReadTokens + outputTokens,
};

/** OpenAI's Responses API, with Codex's tools. */
export const responses: WireFormat = {
  path: '/responses',
  stepFor: (request) => nextStep(wires(request.input).map(toEntry), true),
  errorBody: (error) => ({ error }),
  async play(step, _request, reply) {
    const id = newId('resp');
    const output: object[] = [];
    async function send(head: Wire, rest: object, stream?: { event: string; whole: string }): Promise<void> {
      const where = { item_id: head.id, output_index: output.length, content_index: 0, summary_index: 0 };
      reply.event('response.output_item.added', { ...where, item: head });
      for await (const delta of reply.pieces(stream?.whole ?? '', head.type === 'message')) {
        reply.event(`response.${stream?.event}.delta`, { ...where, delta });
      }
      output.push({ ...head, ...rest });
      reply.event('response.output_item.done', { ...where, item: output.at(-1) });
    }

    reply.event('response.created', { response: { id } });
    if (step.thinking) {
      const summary = [{ type: 'summary_text', text: step.thinking }];
      const stream = { event: 'reasoning_summary_text', whole: step.thinking };
      await send({ type: 'reasoning', id: newId('rs'), summary: [] }, { summary }, stream);
    }
    if (step.text) {
      const content = [{ type: 'output_text', text: step.text }];
      const stream = { event: 'output_text', whole: step.text };
      await send({ type: 'message', id: newId('msg'), role: 'assistant', content: [] }, { content }, stream);
    }
    for (const call of callsOf(step)) await send({ ...call, id: newId('fc'), call_id: newId('call') }, {});
    reply.event('response.completed', { response: { id, status: 'completed', output, usage: USAGE } });
  },
};

function toEntry({ type, role, content }: Wire): HistoryEntry {
  if (text(type).endsWith('_output')) return 'reply';
  if (role !== 'user' && type !== 'agent_message') return 'other';
  return {
    prompt: wires(content)
      .map((block) => text(block.text ?? block.encrypted_content))
      .join('\n'),
  };
}

function callsOf({ write, shell, plan, question, subagent, taskTool, mcp, tool }: Step): Wire[] {
  const calls: Wire[] = [];
  const call = (name: string, input: object | string = {}, namespace?: string) =>
    calls.push(
      typeof input === 'string'
        ? { type: 'custom_tool_call', name, input }
        : { type: 'function_call', name, namespace, arguments: JSON.stringify(input) },
    );
  if (write) {
    const patch = `*** Begin Patch\n*** Add File: ${write.path}\n${signed('+', write.content)}*** End Patch`;
    call('exec_command', { cmd: `apply_patch <<'PATCH'\n${patch}\nPATCH` });
  }
  if (shell) call('exec_command', { cmd: shell });
  if (plan) call('update_plan', { plan: plan.map((step, at) => ({ step, status: at ? 'pending' : 'in_progress' })) });
  if (question)
    call('request_user_input_async', { questions: [{ title: question.question, options: question.options }] });
  if (subagent) call('spawn_agent', { task_name: 'side_job', fork_turns: 'none', message: subagent }, 'collaboration');
  if (taskTool) call(taskTool.name, taskTool.input);
  if (mcp) call(mcp.tool, {}, `mcp__${mcp.server}`);
  if (tool) call(tool.name, tool.input, tool.namespace);
  return calls;
}
