import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { splitFrontMatter } from './front-matter.ts';

const descriptionOf = (front: string) => splitFrontMatter(`---\n${front}\n---\nBody`).fields.get('description')?.value;

test.each([
  ['description: Note: be brief', 'Note: be brief'],
  ['Description: Closes #12', 'Closes #12'],
  ['description: "Say \\"hi\\" \\u00e9" # why', 'Say "hi" é'],
  ["description: 'It''s'", "It's"],
  ['description: "a" or "b"', '"a" or "b"'],
  ['description: >-\n  one\n  two\n\n  three\nname: x', 'one two\nthree'],
  ['description: |\n  one\n  # two', 'one\n# two'],
  ['description:\n  one\n  two', 'one two'],
  ['description: outer\nmetadata:\n  description: inner', 'outer'],
])('%j', (front, description) => {
  expect(descriptionOf(front)).toBe(description);
});

test('a rule in the body closes nothing', () => {
  expect(splitFrontMatter('---\nname: a\n---\none\n---\ntwo').body).toBe('one\n---\ntwo');
});

test('a sentence reads back however a YAML library has written it', async () => {
  const words = fc.array(fc.stringMatching(/^[a-z][a-z:'",.\\]{0,9}$/), { minLength: 1, maxLength: 30, size: 'max' });
  const style = fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_FOLDED', 'BLOCK_LITERAL');
  await fc.assert(
    fc.property(words, style, (list, defaultStringType) => {
      const description = list.join(' ');
      expect(descriptionOf(stringify({ description }, { defaultStringType, defaultKeyType: 'PLAIN' }))).toBe(
        description,
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});
