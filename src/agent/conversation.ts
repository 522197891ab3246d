import { z } from 'zod';
import { callsOf, Message, resultOf, tokensOf, userMessage, type Call, type Result } from './messages.ts';

const UNFINISHED = 'This call was interrupted. It may have run in part or not at all, so check before you repeat it.';
/** A shorter result costs about what its marker would. */
const MIN_MARKED_TOKENS = 60;

/** One change to a conversation. Messages are numbered, so that a lost entry shifts no other's meaning. */
export const Entry = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), number: z.int(), message: Message }),
  z.object({ type: z.literal('markers'), through: z.int(), kept: z.array(z.int()).optional() }),
  z.object({ type: z.literal('summary'), through: z.int(), text: z.string() }),
  z.object({ type: z.literal('tools'), loaded: z.array(z.string()) }),
  z.object({ type: z.literal('seen'), digests: z.record(z.string(), z.string().nullable()) }),
  z.object({ type: z.literal('bookmark'), id: z.string() }),
]);
export type Entry = z.infer<typeof Entry>;

export interface Item {
  readonly number: number;
  readonly message: Message;
  readonly tokens: number;
}

/** What the model is shown, folded from entries. Whatever they are, each call is followed by exactly one result. */
export class Conversation {
  #items: Item[] = [];
  #tokens = 0;
  #unanswered: Call[] = [];
  #lastNumber = 0;
  #loadedTools: readonly string[] = [];
  readonly #seen = new Map<string, string>();

  get items(): readonly Item[] {
    return this.#items;
  }

  /** An estimate. */
  get tokens(): number {
    return this.#tokens;
  }

  get nextNumber(): number {
    return this.#lastNumber + 1;
  }

  get loadedTools(): readonly string[] {
    return this.#loadedTools;
  }

  /** For each real path, a digest of the file as the model last saw it. */
  get seen(): ReadonlyMap<string, string> {
    return this.#seen;
  }

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'message':
        return this.#add(entry.number, entry.message);
      case 'markers':
        return this.#replace(
          this.#items.map((item) =>
            item.number <= entry.through && !entry.kept?.includes(item.number) ? marked(item) : item,
          ),
        );
      case 'summary': {
        this.#answerAll();
        const from = this.#items.findIndex(
          ({ number, message }) => number > entry.through && message.role !== 'result',
        );
        const kept = from === -1 ? [] : this.#items.slice(from);
        return this.#replace([itemOf(entry.through, userMessage(entry.text)), ...kept]);
      }
      case 'tools':
        this.#loadedTools = entry.loaded;
        return;
      case 'seen':
        for (const [path, digest] of Object.entries(entry.digests)) {
          if (digest === null) this.#seen.delete(path);
          else this.#seen.set(path, digest);
        }
        return;
      case 'bookmark':
        return;
    }
  }

  #add(number: number, message: Message): void {
    if (message.role === 'result') {
      const at = this.#unanswered.findIndex(({ id }) => id === message.callId);
      if (at !== -1) this.#push(itemOf(number, message));
      if (at !== -1) this.#unanswered.splice(at, 1);
    } else {
      this.#answerAll();
      this.#push(itemOf(number, message));
      if (message.role === 'assistant') this.#unanswered = callsOf(message);
    }
    this.#lastNumber = Math.max(this.#lastNumber, number);
  }

  #answerAll(): void {
    for (const call of this.#unanswered.splice(0)) {
      this.#push(itemOf(this.#lastNumber, resultOf(call, { ok: false, text: UNFINISHED })));
    }
  }

  #push(item: Item): void {
    this.#items.push(item);
    this.#tokens += item.tokens;
  }

  #replace(items: Item[]): void {
    this.#items = items;
    this.#tokens = tokensOfAll(items);
  }
}

export function tokensOfAll(items: readonly Item[]): number {
  return items.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** The item as it stands once old results have given way to markers. */
export function marked(item: Item): Item {
  const { number, message, tokens } = item;
  if (message.role !== 'result' || tokens < MIN_MARKED_TOKENS) return item;
  const text = `[An old result of about ${tokens} tokens was removed to save room.]`;
  return itemOf(number, { ...message, text, images: [] } satisfies Result);
}

function itemOf(number: number, message: Message): Item {
  return { number, message, tokens: tokensOf(message) };
}
