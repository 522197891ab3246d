import { z } from 'zod';
import { Image } from '../domain/event.ts';

const CHARACTERS_PER_TOKEN = 4;
/** About what providers charge for a screenshot. */
const TOKENS_PER_IMAGE = 1500;

/** Loose, since signatures and whatever else a provider adds must go back to it as they came. */
const Block = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('text'), text: z.string() }),
  z.looseObject({ type: z.literal('thinking'), thinking: z.string() }),
  z.looseObject({
    type: z.literal('toolCall'),
    id: z.string(),
    name: z.string(),
    arguments: z.unknown(),
    argumentsError: z.string().optional(),
  }),
]);
export type Block = z.infer<typeof Block>;
export type Call = Extract<Block, { type: 'toolCall' }>;

const content = { text: z.string(), images: z.array(Image).readonly() };

export const Message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('user'), ...content }),
  z.object({
    role: z.literal('assistant'),
    blocks: z.array(Block),
    origin: z
      .object({
        api: z.string(),
        provider: z.string(),
        model: z.string(),
        providerThinkingLevel: z.string().optional(),
      })
      .describe('Reasoning is sent back only to the model that it came from'),
  }),
  z.object({ role: z.literal('result'), callId: z.string(), name: z.string(), ok: z.boolean(), ...content }),
]);
export type Message = z.infer<typeof Message>;
export type Reply = Extract<Message, { role: 'assistant' }>;
export type Result = Extract<Message, { role: 'result' }>;

export function userMessage(text: string, images: readonly Image[] = []): Message {
  return { role: 'user', text, images };
}

export function resultOf({ id, name }: Call, outcome: { ok: boolean; text: string; images?: Image[] }): Result {
  return { role: 'result', callId: id, name, ok: outcome.ok, text: outcome.text, images: outcome.images ?? [] };
}

export function callsOf({ blocks }: Reply): Call[] {
  return blocks.filter((block) => block.type === 'toolCall');
}

export function wordsOf({ blocks }: Reply): string {
  return blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
}

/** By bytes, so that scripts in which a character is a token are not counted at a quarter. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / CHARACTERS_PER_TOKEN);
}

export function tokensOf(message: Message): number {
  if (message.role !== 'assistant') return tokensIn(message.text) + TOKENS_PER_IMAGE * message.images.length;
  const texts = message.blocks.map((block) => {
    if (block.type === 'toolCall') return block.name + JSON.stringify(block.arguments);
    return block.type === 'text' ? block.text : block.thinking;
  });
  return tokensIn(texts.join(''));
}
