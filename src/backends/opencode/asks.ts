import type { SessionOptions } from '../backend.ts';
import { askQuestions, toQuestion } from '../common/ask.ts';
import { detailOf, text, texts, wire, wires, type Wire } from '../common/wire.ts';
import { askApproval } from '../guard.ts';
import type { Approval } from '../tool-policy.ts';
import type { Api } from './server.ts';

/** Puts OpenCode's questions and requests for permission to the user, from whichever session they come. */
export class Asks {
  readonly #options: SessionOptions;
  readonly #api: Api;
  readonly #open = new Map<unknown, AbortController>();

  constructor(options: SessionOptions, api: Api) {
    this.#options = options;
    this.#api = api;
  }

  async hear({ type, properties }: Wire, over: AbortSignal): Promise<void> {
    const ask = wire(properties);
    // Refusing one request refuses the others of its session.
    if (type === 'permission.replied') this.#open.get(ask.requestID)?.abort();
    if (type !== 'permission.asked' && type !== 'question.asked') return;
    const settled = new AbortController();
    const withdrawn = AbortSignal.any([over, settled.signal]);
    const id = encodeURIComponent(text(ask.id));
    this.#open.set(ask.id, settled);
    try {
      const [path, reply] = await (type === 'question.asked'
        ? this.#answer(`/question/${id}`, ask, withdrawn)
        : this.#permit(`/permission/${id}`, ask, withdrawn));
      if (!withdrawn.aborted) await this.#api.post(path, reply);
    } catch (error) {
      if (!withdrawn.aborted) throw error;
    } finally {
      this.#open.delete(ask.id);
    }
  }

  async #answer(path: string, ask: Wire, withdrawn: AbortSignal): Promise<[string, object]> {
    const questions = wires(ask.questions).map((asked) => toQuestion({ ...asked, multiSelect: asked.multiple }));
    const answers = await askQuestions(this.#options.host, questions, withdrawn);
    return answers ? [`${path}/reply`, { answers: answers.map((answer) => [answer]) }] : [`${path}/reject`, {}];
  }

  async #permit(path: string, ask: Wire, withdrawn: AbortSignal): Promise<[string, object]> {
    const { host, confinement } = this.#options;
    // The guard has asked about this command already.
    const asked = ask.permission === 'bash' && confinement === 'guarded';
    const refusal = asked ? null : await askApproval(host, approvalOf(ask), withdrawn);
    return [`${path}/reply`, refusal === null ? { reply: 'once' } : { reply: 'reject', message: refusal }];
  }
}

function approvalOf({ permission, patterns, metadata }: Wire): Approval {
  const { command, diff } = wire(metadata);
  const subject = texts(patterns).join(', ');
  if (permission === 'bash') return { kind: 'approval', action: 'command', subject: text(command) || subject };
  if (permission === 'edit') return { kind: 'approval', action: 'edit', subject, detail: text(diff) };
  return { kind: 'approval', action: 'tool', subject: `${text(permission)} ${subject}`, detail: detailOf(metadata) };
}
