import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSecret } from './environment.ts';
import { createRedactor } from './redaction.ts';

const KNOWN = ['made-up-value-1', 'two words "quoted"', 'first line\nsecond line'];
const keyLine = (edge) => `-----${edge} RSA PRIVATE KEY-----`;
const SHAPED = [
  `sk-ant-api03-${'aB3'.repeat(12)}`,
  `sk-or-v1-${'0f'.repeat(32)}`,
  `ghp_${'x1'.repeat(18)}`,
  `AKIA${'Q7'.repeat(8)}`,
  `eyJ${'hbG1'.repeat(4)}.eyJ${'zdW1'.repeat(6)}.${'s1g'.repeat(9)}`,
  [keyLine('BEGIN'), 'MIIE'.repeat(16), 'abc+'.repeat(16), keyLine('END')].join('\n'),
];
const redactor = createRedactor([...KNOWN, 'short']);

test.each([...KNOWN, ...SHAPED])('masks %j, in JSON too', (secret) => {
  expect(redactor.redact(`a ${secret} b`)).toBe('a [redacted] b');
  expect(redactor.redact(JSON.stringify(`a\n${secret}`))).toBe(String.raw`"a\n[redacted]"`);
});

test.each(['hunter2', '$ecret1', '%s3cret', '${PW:-hunter2}'])('masks %s in an address, and nothing else', (pw) => {
  expect(redactor.redact(`postgres://app:${pw}@db/x`)).toBe('postgres://app:[redacted]@db/x');
});

test.each([
  'a short task-1234-with-a-long-dashed-name',
  'sk-learn-is-a-library-for-python',
  keyLine('BEGIN'),
  'https://host:8080/a@b',
  ...['${env.pw}', '#{pw}', '{pw}', '{{pw}}', '$(PW)', '$DB_PASSWORD', '%s', '<pw>'].map((pw) => `db://app:${pw}@host`),
])('leaves %j alone', (text) => expect(redactor.redact(text)).toBe(text));

test('a stream gives what the whole text gives, wherever it is cut', async () => {
  const part = fc.constantFrom(
    ...KNOWN,
    ...SHAPED,
    'http://u:pw@h',
    'word',
    'two',
    'first line',
    '指南',
    '-----',
    '...',
  );
  const text = fc.array(fc.tuple(part, fc.constantFrom(' ', '\n', '=', '"', ''))).map((parts) => parts.flat().join(''));
  await fc.assert(
    fc.property(text, fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }), (whole, sizes) => {
      const stream = redactor.stream();
      let out = '';
      for (let at = 0, turn = 0; at < whole.length; at += sizes[turn++ % sizes.length]) {
        out += stream.push(whole.slice(at, at + sizes[turn % sizes.length]));
      }
      expect(out + stream.end()).toBe(redactor.redact(whole));
    }),
    { seed: 2, numRuns: 400 },
  );
});

test('a stream holds back no more than the word that is being written', () => {
  const stream = redactor.stream();
  expect(['Hello wor', 'ld, 你好', '..', '.'].map((piece) => stream.push(piece))).toEqual([
    'Hello ',
    'world, 你好',
    '..',
    '.',
  ]);
});

test.each([
  ['ANTHROPIC_API_KEY', 'made-up', true],
  ['PGPASSWORD', '123456', true],
  ['HTTPS_PROXY', 'http://me:pw@proxy', true],
  ['ANTHROPIC_CUSTOM_HEADERS', 'x: y', true],
  ['SSH_AUTH_SOCK', '/tmp/agent', false],
  ['GIT_AUTHOR_NAME', 'Tester', false],
  ['CLAUDE_CODE_MAX_OUTPUT_TOKENS', '8000', false],
  ['CLAUDE_CODE_SKIP_BEDROCK_AUTH', '1', false],
])('%s=%s is a secret: %s', (name, value, expected) => expect(isSecret(name, value)).toBe(expected));
