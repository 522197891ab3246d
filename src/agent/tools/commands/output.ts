import type { Readable } from 'node:stream';
import type { Child } from '../../../system/child.ts';
import { fairShare } from '../../../system/fair-share.ts';
import type { Redactor } from '../../../system/redaction.ts';

/** Colours and cursor moves. Node's own `stripVTControlCharacters` takes seconds on some binary output. */
const STYLING = new RegExp(String.raw`${'\u001B'}\[[0-?]{0,64}[@-~]`, 'g');

/** Hands over what a child prints on both streams, without colours or credentials. A flood is slowed, not buffered. */
export async function readOutput(
  child: Child,
  redactor: Redactor,
  take: (text: string) => void | Promise<void>,
): Promise<void> {
  async function read(stream: Readable): Promise<void> {
    const redaction = redactor.stream();
    const give = (text: string): void | Promise<void> => (text === '' ? undefined : take(text));
    for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
      await fairShare();
      await give(redaction.push(chunk.replaceAll(STYLING, '')));
    }
    await give(redaction.end());
  }
  await Promise.all([read(child.stdout), read(child.stderr)]);
}
