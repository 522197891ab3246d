const HEAD_CHARACTERS = 4000;
const TAIL_CHARACTERS = 12_000;

/** A text up to this long is shown whole. */
export const EXCERPT_CHARACTERS = HEAD_CHARACTERS + TAIL_CHARACTERS;

/** The head and tail of a text of any length, in fixed memory. The tail is longer: that is where errors are. */
export class Excerpt {
  #head = '';
  #tail = '';
  #length = 0;

  add(text: string): this {
    const room = HEAD_CHARACTERS - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail += text.slice(room).slice(-TAIL_CHARACTERS);
    if (this.#tail.length > 2 * TAIL_CHARACTERS) this.#tail = this.#tail.slice(-TAIL_CHARACTERS);
    this.#length += text.length;
    return this;
  }

  toString(): string {
    const left = this.#length - EXCERPT_CHARACTERS;
    if (left <= 0) return this.#head + this.#tail;
    return `${this.#head}\n[… ${left} characters left out …]\n${this.#tail.slice(-TAIL_CHARACTERS)}`.toWellFormed();
  }
}
