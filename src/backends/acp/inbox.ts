import { once } from 'node:events';
import type { Input, TaskTool } from '../backend.ts';

/** Agents give up on an MCP call, some after a minute, and a user may take a day to answer. */
export const TOOL_PATIENCE_MS = 45_000;

const STILL_WAITING = 'There is no result yet. End your turn now, and do nothing more: it will be your next message.';

/** What the agent has yet to be told in this turn, which does not end before it has been. */
export class Inbox {
  #messages: Input[] = [];
  #late: Array<Promise<void>> = [];

  add(input: Input): void {
    this.#messages.push(input);
  }

  take(): Input[] {
    return this.#messages.splice(0);
  }

  /** Forgets what an earlier turn left, also if it is still to come. */
  reset(): void {
    this.#messages = [];
    this.#late = [];
  }

  /** Resolves once no result is outstanding, or `over` is aborted. */
  async settled(over: AbortSignal): Promise<void> {
    if (this.#late.length > 0 && !over.aborted) await Promise.race([Promise.all(this.#late), once(over, 'abort')]);
  }

  /** The same tool, but a result that takes too long comes as a message. */
  patient(tool: TaskTool): TaskTool {
    const call: TaskTool['call'] = (input) => {
      const [messages, late] = [this.#messages, this.#late];
      const result = tool.call(input);
      const answer = Promise.withResolvers<Awaited<typeof result>>();
      const timer = setTimeout(() => {
        late.push(
          result.then(({ text }) => void messages.push({ text: `${tool.name} returned: ${text}`, images: [] })),
        );
        answer.resolve({ ok: true, text: STILL_WAITING });
      }, TOOL_PATIENCE_MS).unref();
      void result.then(answer.resolve).finally(() => clearTimeout(timer));
      return answer.promise;
    };
    return { ...tool, call };
  }
}
