import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/scratch-repository.ts';
import { lastSeqOf, offsetAfter, readTranscript } from './event-reader.ts';
import { EventWriter } from './event-writer.ts';

function write(file, events) {
  const writer = new EventWriter(file);
  for (const event of events) writer.add(event);
  writer.flush();
}

const note = (text) => ({ type: 'note', text });

test('any sequence number is found, among long and damaged lines', async () => {
  const file = join(scratchFolder(), 'events.ndjson');
  const piece = fc.oneof(fc.constantFrom(1, 40, 3000, 70_000), fc.constantFrom('garbage\n', '\n', 'null\n'));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      rmSync(file, { force: true });
      appendFileSync(file, '');
      for (const made of pieces) {
        if (typeof made === 'string') appendFileSync(file, made);
        else write(file, [note('é'.repeat(made))]);
      }
      const last = pieces.filter((made) => typeof made === 'number').length;
      expect(lastSeqOf(file)).toBe(last);
      for (let seq = 0; seq <= last + 1; seq++) {
        const rest = readFileSync(file).subarray(offsetAfter(file, seq)).toString();
        const found = [...rest.matchAll(/^\{"seq":(\d+)/gm)].map(([, number]) => Number(number));
        expect(found).toEqual(Array.from({ length: Math.max(0, last - seq) }, (_, index) => seq + index + 1));
      }
    }),
    { seed: 3, numRuns: 60 },
  );
});

test('pages hold every event once, with streamed pieces joined', () => {
  const file = join(scratchFolder(), 'events.ndjson');
  const events = Array.from({ length: 3000 }, (_, index) => ({
    type: 'text',
    id: `${Math.floor(index / 3)}`,
    text: `${index},`,
  }));
  write(file, events);
  const pages = [readTranscript(file)];
  while (pages[0].nextBefore !== null) pages.unshift(readTranscript(file, pages[0].nextBefore));
  const read = pages.flatMap((page) => page.events);
  expect(pages.length).toBeGreaterThan(2);
  expect(read).toHaveLength(1000);
  expect(read.map(({ text }) => text).join('')).toBe(events.map(({ text }) => text).join(''));
});

test('a torn last line is set aside, and numbering goes on from the last whole one', () => {
  const file = join(scratchFolder(), 'events.ndjson');
  write(file, [note('one')]);
  appendFileSync(file, '{"seq":2,"at":1,"ty');
  expect(readTranscript(file)).toMatchObject({ lastSeq: 1, events: [note('one')] });
  write(file, [note('two')]);
  expect(readTranscript(file).events).toMatchObject([{ seq: 1 }, { seq: 2, text: 'two' }]);
  expect(readFileSync(`${file}.torn`, 'utf8')).toBe('{"seq":2,"at":1,"ty\n');
});
