import { parseMarkers } from '../../domain/markers.ts';
import { paint } from '../terminal/output.ts';
import { asOutputLine, asText } from '../terminal/text.ts';

const MAX_PENDING_CHARACTERS = 8000;
const MARKER = 'XEZ:';

/** Gives a whole line as it is to be printed, or null to hide it. */
type Format = (line: string) => string | null;

/** Text that arrives in pieces and is printed by the line, since markers and escapes can be split between pieces. */
export class StreamedLines {
  readonly #format: Format;
  readonly #preview: Format;
  #pending = '';

  constructor(format: Format, preview: Format = format) {
    this.#format = format;
    this.#preview = preview;
  }

  /** The unfinished line. */
  get preview(): string[] {
    return this.#pending === '' ? [] : [this.#preview(this.#pending) ?? ''];
  }

  add(piece: string): string[] {
    const lines = (this.#pending + piece).split('\n');
    this.#pending = lines.pop() ?? '';
    const finished = lines.flatMap((line) => this.#format(line) ?? []);
    return this.#pending.length > MAX_PENDING_CHARACTERS ? [...finished, ...this.end()] : finished;
  }

  end(): string[] {
    return this.#pending === '' ? [] : this.add('\n');
  }
}

export function agentText(margin: string, wrap: (line: string) => string): StreamedLines {
  let fenced = false;
  return new StreamedLines(
    (line) => {
      if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
      if (fenced) return margin + asText(line.trimEnd());
      const { text } = parseMarkers(line);
      return text === '' && line !== '' ? null : wrap(margin + asText(text.trimEnd()));
    },
    (line) => wrap(margin + asText(line.split(MARKER)[0] ?? '')),
  );
}

export function programOutput(): StreamedLines {
  return new StreamedLines((line) => paint('dim', `  │ ${asOutputLine(line)}`));
}
