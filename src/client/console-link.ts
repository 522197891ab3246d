import type { ConsoleOutput, TaskConsole, TerminalSize } from '../domain/console.ts';
import type { Client } from './client.ts';

const KEYS_PER_CALL = 16 * 1024;

/** Yields what a console has printed so far, and then all that follows, until it ends. */
export async function* readConsole(client: Client, id: string, signal?: AbortSignal): AsyncGenerator<ConsoleOutput> {
  let after = 0;
  let state: TaskConsole['state'] | undefined;
  while (state !== 'ended') {
    const output = await client.call('consoles.read', { console: id, after, state }, signal);
    [after, state] = [output.next, output.console.state];
    yield output;
  }
}

/** Sends one call at a time, since keys that raced each other would arrive out of order. */
export class ConsoleKeyboard {
  readonly #send: (message: { keys: string; size?: TerminalSize }) => Promise<unknown>;
  #keys = '';
  #size: TerminalSize | undefined;
  #sending = false;

  constructor(client: Client, id: string, onError: (error: unknown) => void) {
    this.#send = (message) => client.call('consoles.write', { console: id, ...message }).catch(onError);
  }

  type(keys: string): void {
    this.#keys += keys;
    void this.#flush();
  }

  resize(size: TerminalSize): void {
    this.#size = size;
    void this.#flush();
  }

  async #flush(): Promise<void> {
    if (this.#sending) return;
    this.#sending = true;
    while (this.#keys !== '' || this.#size) {
      const splitsPair = (this.#keys.codePointAt(KEYS_PER_CALL - 1) ?? 0) > 0xffff;
      const message = { keys: this.#keys.slice(0, KEYS_PER_CALL + Number(splitsPair)), size: this.#size };
      [this.#keys, this.#size] = [this.#keys.slice(message.keys.length), undefined];
      await this.#send(message);
    }
    this.#sending = false;
  }
}
