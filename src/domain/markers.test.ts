import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMarkers } from './markers.ts';

test.each([
  ['All good.\n\nXEZ:DONE  \n', 'All good.', {}],
  ['Waiting. XEZ:MONITORING', 'Waiting.', { monitoring: true }],
  ['XEZ:MONITORING\nand more', 'XEZ:MONITORING\nand more', {}],
  ['XEZ:PR=1\r\nHi\nXEZ:PR=12\nXEZ:TITLE= A title\nXEZ:ISSUE=7', 'Hi', { pullRequest: 12, title: 'A title', issue: 7 }],
  ['```\nXEZ:PR=3\n```', '```\nXEZ:PR=3\n```', {}],
  [
    'PR: #12 (link: https://example.invalid/pull/12)',
    'PR: #12 (link: https://example.invalid/pull/12)',
    { pullRequest: 12 },
  ],
  ['ISSUE_NUMBER=4', 'ISSUE_NUMBER=4', { issue: 4 }],
  ['So:\nXEZ:ASK {"questions":[{"question":"a ] b"', 'So:', { ask: { questions: [{ question: 'a ] b' }] } }],
  ['XEZ:ASK {nonsense', 'XEZ:ASK {nonsense', {}],
])('reads %j', (message, text, markers) => expect(parseMarkers(message)).toEqual({ text, markers }));

test('an ask survives the loss of any number of its closers', async () => {
  await fc.assert(
    fc.property(fc.string(), fc.integer({ min: 0, max: 3 }), (question, lost) => {
      const ask = { questions: [{ question }] };
      const json = JSON.stringify(ask);
      expect(parseMarkers(`XEZ:ASK ${json.slice(0, json.length - lost)}`).markers.ask).toEqual(ask);
    }),
    { seed: 4 },
  );
});
