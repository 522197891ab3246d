import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { TurnFailure } from '../backends/common/turn-failure.ts';
import type { SessionRef } from '../domain/task.ts';
import { appendLines, linesFrom, parseLine, repairTail, type Line } from '../store/line-file.ts';
import type { Redactor } from '../system/redaction.ts';
import { Conversation, Entry } from './conversation.ts';
import type { Block, Message } from './messages.ts';

const SESSION_FORMAT = 1;
const Header = z.object({ format: z.int() });

/** A conversation and its file, to which entries are only ever added. */
export class SessionLog {
  readonly id: string;
  readonly conversation: Conversation = new Conversation();
  readonly file: string;
  readonly #redactor: Redactor;
  #size = 0;
  #damagedLines = 0;

  constructor(folder: string, resume: SessionRef | null, redactor: Redactor) {
    const fileOf = (id: string): string => join(folder, `session-${id}.ndjson`);
    this.id = resume && resume.forkAt === undefined ? resume.id : randomUUID();
    this.file = fileOf(this.id);
    this.#redactor = redactor;
    if (resume === null) {
      this.#size = appendLines(this.file, 0, [JSON.stringify({ format: SESSION_FORMAT })]);
      return;
    }
    const source = fileOf(resume.id);
    if (!z.uuid().safeParse(resume.id).success || !existsSync(source))
      throw noSession(`There is no session ${resume.id}`);
    if (resume.forkAt === undefined) repairTail(source);
    this.#size = this.#replay(source, resume.forkAt);
    if (source === this.file) return;
    copyFileSync(source, this.file);
    truncateSync(this.file, this.#size);
  }

  /** How many lines of the file were skipped when it was read. */
  get damagedLines(): number {
    return this.#damagedLines;
  }

  /** Stores the entry, and only then applies it. */
  write(entry: Entry): void {
    this.#size = appendLines(this.file, this.#size, [JSON.stringify(scrubbed(entry, this.#redactor))]);
    this.conversation.apply(entry);
  }

  add(message: Message): void {
    this.write({ type: 'message', number: this.conversation.nextNumber, message });
  }

  /** Stores how `seen` differs from what is stored. Between two turns is when a user most often edits a file. */
  noteSeen(seen: ReadonlyMap<string, string>): void {
    const stored = this.conversation.seen;
    const changed = [...new Set([...stored.keys(), ...seen.keys()])].filter(
      (path) => stored.get(path) !== seen.get(path),
    );
    if (changed.length === 0) return;
    this.write({ type: 'seen', digests: Object.fromEntries(changed.map((path) => [path, seen.get(path) ?? null])) });
  }

  /** Marks a place that the session can be forked at. */
  bookmark(): string {
    const id = randomUUID();
    this.write({ type: 'bookmark', id });
    return id;
  }

  /** Returns how much of the file it took in. */
  #replay(file: string, bookmark: string | undefined): number {
    let size = 0;
    for (const { text, start, end } of linesOf(file)) {
      size = end;
      const json = parseLine(text);
      const format = start === 0 ? Header.safeParse(json).data?.format : undefined;
      if (format !== undefined && format > SESSION_FORMAT) throw new Error(`${file} was written by a newer Skein.`);
      const entry = Entry.safeParse(json).data;
      if (entry) this.conversation.apply(entry);
      else if (format === undefined) this.#damagedLines++;
      if (entry?.type === 'bookmark' && entry.id === bookmark) return size;
    }
    if (bookmark !== undefined) throw noSession(`The session has no bookmark ${bookmark}`);
    if (this.conversation.items.length === 0) throw noSession('The session is empty');
    return size;
  }
}

function noSession(message: string): TurnFailure {
  return new TurnFailure('no-session', message);
}

function* linesOf(file: string): Generator<Line> {
  for (let lines = linesFrom(file, 0); lines.length > 0; lines = linesFrom(file, lines.at(-1)?.end ?? 0)) yield* lines;
}

/** Field by field: a signature or an image can have the shape of a credential, and must stay as it is. */
function scrubbed(entry: Entry, redactor: Redactor): Entry {
  if (entry.type === 'summary') return { ...entry, text: redactor.redact(entry.text) };
  if (entry.type !== 'message') return entry;
  const { message } = entry;
  if (message.role !== 'assistant') return { ...entry, message: { ...message, text: redactor.redact(message.text) } };
  return {
    ...entry,
    message: { ...message, blocks: message.blocks.flatMap((block) => scrubbedBlock(block, redactor)) },
  };
}

function scrubbedBlock(block: Block, redactor: Redactor): Block[] {
  switch (block.type) {
    case 'text':
      return [{ ...block, text: redactor.redact(block.text) }];
    case 'thinking':
      // Its signature would no longer fit.
      return redactor.redact(block.thinking) === block.thinking ? [block] : [];
    case 'toolCall': {
      const redact = (_key: string, value: unknown): unknown =>
        typeof value === 'string' ? redactor.redact(value) : value;
      return [{ ...block, arguments: JSON.parse(JSON.stringify(block.arguments ?? {}), redact) }];
    }
  }
}
