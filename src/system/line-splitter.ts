const LINE_FEED = 0x0a;

const MAX_LINE_BYTES = 128 * 1024 * 1024;

export interface LineHandlers {
  onLine(line: string): void;
  /** A line past the limit is dropped whole, and reported by its size. */
  onOversized(bytes: number): void;
}

/** Splits on LF alone, since U+2028 and CR are legal inside a JSON line, and in time linear in the input. */
export class LineSplitter {
  readonly #handlers: LineHandlers;
  readonly #maxBytes: number;
  #pieces: Buffer[] = [];
  #heldBytes = 0;

  constructor(handlers: LineHandlers, maxBytes: number = MAX_LINE_BYTES) {
    this.#handlers = handlers;
    this.#maxBytes = maxBytes;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      if (this.#heldBytes === 0 && end - start <= this.#maxBytes) {
        if (end > start) this.#handlers.onLine(chunk.toString('utf8', start, end));
      } else {
        this.#hold(chunk.subarray(start, end));
        this.end();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start));
  }

  /** Hands over what is held as a last line. */
  end(): void {
    const bytes = this.#heldBytes;
    const line = Buffer.concat(this.#pieces.splice(0)).toString();
    this.#heldBytes = 0;
    if (bytes > this.#maxBytes) this.#handlers.onOversized(bytes);
    else if (bytes > 0) this.#handlers.onLine(line);
  }

  #hold(piece: Buffer): void {
    this.#heldBytes += piece.length;
    if (this.#heldBytes > this.#maxBytes) this.#pieces = [];
    else this.#pieces.push(piece);
  }
}
