import type { ConsoleOutput } from '../../domain/console.ts';

const KEPT_CHARACTERS = 256 * 1024;

/** The end of a long output, read by position. It holds between `kept` and twice that, so that cutting stays cheap. */
export class Scrollback {
  readonly #kept: number;
  #text = '';
  #start = 0;

  constructor(kept: number = KEPT_CHARACTERS) {
    this.#kept = kept;
  }

  get end(): number {
    return this.#start + this.#text.length;
  }

  add(text: string): void {
    this.#text += text;
    if (this.#text.length <= 2 * this.#kept) return;
    const wanted = this.#text.length - this.#kept;
    // A cut inside a line could split a control sequence or a surrogate pair.
    const cut = this.#text.lastIndexOf('\n', wanted - 1) + 1;
    const at = wanted - cut < this.#kept / 2 ? cut : wanted;
    this.#text = this.#text.slice(at);
    this.#start += at;
  }

  read(after: number): Omit<ConsoleOutput, 'console'> {
    const skipped = Math.max(0, this.#start - after);
    return { text: this.#text.slice(after + skipped - this.#start), next: this.end, skipped };
  }
}
