import type { AgentEvent } from '../../domain/event.ts';
import type { SessionOptions } from '../backend.ts';
import { askQuestions, toQuestion } from '../common/ask.ts';
import { unsupported } from '../common/peer.ts';
import { callTaskTool } from '../common/task-tools.ts';
import { text, wire, wires, type Wire } from '../common/wire.ts';
import { askApproval } from '../guard.ts';
import { withoutShell } from './tools.ts';

export async function answerRequest(
  { host, taskTools, confinement }: SessionOptions,
  method: string,
  params: Wire,
  withdrawn: AbortSignal,
): Promise<object> {
  switch (method) {
    case 'item/tool/call': {
      const outcome = await callTaskTool(taskTools, params.tool, params.arguments);
      return { success: outcome.ok, contentItems: [{ type: 'inputText', text: outcome.text }] };
    }
    case 'item/tool/requestUserInput': {
      const questions = wires(params.questions);
      const given = (await askQuestions(host, questions.map(toQuestion), withdrawn)) ?? [];
      return {
        answers: Object.fromEntries(given.map((answer, at) => [text(questions[at]?.id), { answers: [answer] }])),
      };
    }
    // The tool policy has spoken by now, in the hook. Codex's own caution is overruled, but not a rule of the user's.
    case 'item/commandExecution/requestApproval': {
      const ask = { kind: 'approval', action: 'command', subject: withoutShell(text(params.command)) } as const;
      const mustAsk = confinement !== 'guarded' && text(params.reason).includes('requires approval');
      return { decision: mustAsk && (await askApproval(host, ask, withdrawn)) !== null ? 'decline' : 'accept' };
    }
    case 'item/fileChange/requestApproval':
      return { decision: 'accept' };
    case 'mcpServer/elicitation/request': {
      const { _meta: meta } = params;
      return wire(meta).codex_approval_kind === 'mcp_tool_call'
        ? { action: 'accept', content: {} }
        : { action: 'decline' };
    }
    default:
      throw unsupported(method);
  }
}

/** Codex makes no item of a call that a hook refuses, so it would leave no trace in the transcript. */
export function refusalEvents(call: Wire, refusal: string): AgentEvent[] {
  const id = text(call.tool_use_id);
  const name = text(call.tool_name);
  const subject = text(wire(call.tool_input).command);
  return [
    { type: 'tool', id, name, kind: name === 'Bash' ? 'command' : 'other', subject },
    { type: 'result', id, ok: false, text: refusal },
  ];
}
