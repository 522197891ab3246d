import type { AgentEvent, EventOf, TaskEvent } from '../../domain/event.ts';
import { Excerpt, EXCERPT_CHARACTERS } from '../../domain/excerpt.ts';
import type { TaskFolder } from '../../store/task-folder.ts';
import type { Redactor } from '../../system/redaction.ts';

/** No event is much longer than this, so that any page of a log is quick to read. */
const MAX_EVENT_CHARACTERS = 64 * 1024;
/** How much of one command's output is streamed to clients. The rest is in its side file. */
const MAX_STREAMED_CHARACTERS = 256 * 1024;
const MAX_SIDE_FILE_CHARACTERS = 256 * 1024 * 1024;

type Speech = EventOf<'text' | 'thinking'>;
type RedactionStream = ReturnType<Redactor['stream']>;

interface Output {
  redaction: RedactionStream;
  excerpt: Excerpt;
  /** All of it, until it has a side file. */
  unfiled: string;
  file: string | undefined;
  length: number;
}

/** Stands between processes and the log: it scrubs secrets, and moves what is bulky to side files. */
export class Recorder {
  readonly #folder: TaskFolder;
  readonly #redactor: Redactor;
  readonly #write: (event: TaskEvent) => void;
  readonly #speeches = new Map<string, { last: Speech; redaction: RedactionStream }>();
  readonly #outputs = new Map<string, Output>();

  constructor(folder: TaskFolder, redactor: Redactor, write: (event: TaskEvent) => void) {
    this.#folder = folder;
    this.#redactor = redactor;
    this.#write = write;
  }

  record(event: Exclude<AgentEvent, { type: 'quota' }> | Exclude<TaskEvent, { type: 'image' }>): void {
    switch (event.type) {
      case 'text':
      case 'thinking':
        return this.#speech(event);
      case 'output': {
        const output = this.#outputOf(event.id);
        return this.#addOutput(event.id, output, output.redaction.push(event.text));
      }
      case 'result':
        return void this.result(event);
      case 'tool':
        return this.#tool(event);
      case 'image':
        return this.#write({ type: 'image', file: this.#folder.writeImage(event.image), parent: event.parent });
      default:
        return this.#write(this.scrub(event));
    }
  }

  /** Ends a tool call or a check, and returns the head and tail of what it printed. */
  result(event: EventOf<'result'>): string {
    const output = this.#outputs.get(event.id);
    this.#outputs.delete(event.id);
    if (event.text !== undefined) {
      const { text, file } = this.#cut(this.#redactor.redact(event.text));
      this.#write({ ...event, text, file });
      return text;
    }
    if (output) this.#addOutput(event.id, output, output.redaction.end());
    const text = output?.excerpt.toString() ?? '';
    this.#write(output?.file === undefined ? event : { ...event, text, file: output.file });
    return text;
  }

  /** Lets out what was held back in case it was the start of a secret. */
  flush(): void {
    for (const { last } of this.#speeches.values()) this.#speech({ ...last, text: '', partial: undefined });
    for (const [id, output] of this.#outputs) this.#addOutput(id, output, output.redaction.end());
    this.#outputs.clear();
  }

  /** A copy with every string scrubbed, and of a bounded length. */
  scrub<Value>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (_key, field: unknown) => {
      if (typeof field !== 'string') return field;
      const text = this.#redactor.redact(field);
      return text.length > MAX_EVENT_CHARACTERS ? new Excerpt().add(text).toString() : text;
    }) as Value;
  }

  #speech(event: Speech): void {
    let open = this.#speeches.get(event.id);
    let text: string;
    if (event.partial) {
      if (!open) this.#speeches.set(event.id, (open = { last: event, redaction: this.#redactor.stream() }));
      text = open.redaction.push(event.text);
      if (text === '') return;
    } else {
      this.#speeches.delete(event.id);
      text = open ? open.redaction.end(event.text) : this.#redactor.redact(event.text);
    }
    for (; text.length > MAX_EVENT_CHARACTERS; text = text.slice(MAX_EVENT_CHARACTERS)) {
      this.#write({ ...event, text: text.slice(0, MAX_EVENT_CHARACTERS), partial: true });
    }
    this.#write({ ...event, text });
  }

  #tool(event: EventOf<'tool'>): void {
    const subject = this.#cut(this.#redactor.redact(event.subject));
    const detail = event.detail === undefined ? undefined : this.#cut(this.#redactor.redact(event.detail));
    this.#write({ ...event, subject: subject.text, detail: detail?.text, file: detail?.file ?? subject.file });
  }

  #cut(text: string): { text: string; file?: string } {
    if (text.length <= EXCERPT_CHARACTERS) return { text };
    return { text: new Excerpt().add(text).toString(), file: this.#folder.appendSideFile(text) };
  }

  #outputOf(id: string): Output {
    const output = this.#outputs.get(id) ?? {
      redaction: this.#redactor.stream(),
      excerpt: new Excerpt(),
      unfiled: '',
      file: undefined,
      length: 0,
    };
    this.#outputs.set(id, output);
    return output;
  }

  #addOutput(id: string, output: Output, text: string): void {
    if (text === '') return;
    const streamed = text.slice(0, Math.max(0, MAX_STREAMED_CHARACTERS - output.length));
    if (streamed !== '') this.#write({ type: 'output', id, text: streamed });
    output.excerpt.add(text);
    if (output.length < MAX_SIDE_FILE_CHARACTERS) output.unfiled += text;
    output.length += text.length;
    if (output.length <= EXCERPT_CHARACTERS || output.unfiled === '') return;
    output.file = this.#folder.appendSideFile(output.unfiled, output.file);
    output.unfiled = '';
  }
}
