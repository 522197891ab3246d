import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../test/support/folder-with.ts';
import { parseSimpleCommand } from './simple-command.ts';

test.each([
  ['git status\n', ['git', 'status']],
  ['  git\tdiff HEAD~1 --stat=80 ', ['git', 'diff', 'HEAD~1', '--stat=80']],
  [`git commit -m 'a; $(b)\n\nc' ""`, ['git', 'commit', '-m', 'a; $(b)\n\nc', '']],
  [String.raw`cat 指南\ a.md "say \"\$x\" \n"`, ['cat', '指南 a.md', String.raw`say "$x" \n`]],
])('reads %j', (command, words) => {
  expect(parseSimpleCommand(command)).toEqual(words);
});

test.each(
  [
    ['', 'a; b', 'a && b', 'a | b', 'a & b', 'a\nb', 'a\rb', 'a \\\nb', '(a)', '{ a; }', '! a', 'a # b'],
    ['a > b', 'a < b', 'a <(b)', 'a $(b)', 'a `b`', 'a "$(b)"', 'a "`b`"', 'a $b', "a $'b'", 'a "b', "a 'b"],
    ['A=1 a', 'a *', 'a {b,c}', 'a ~', 'a b=~', 'a =b'],
  ].flat(),
)('refuses %j', (command) => {
  expect(parseSimpleCommand(command)).toBeNull();
});

test('whatever it accepts, bash takes as one command with exactly those words', async () => {
  const unit = fc.constantFrom(...'aab  \'\'""\\\\=:~-;&|<>$`(){}*?#!,\n\t'.split(''));
  const accepted = (await fc.sample(fc.string({ unit, maxLength: 9 }), { seed: 1, numRuns: 100_000 }))
    .map((rest) => `show ${rest}`)
    .filter((command) => parseSimpleCommand(command) !== null);
  const printed = execFileSync('bash', [], {
    input: [String.raw`show() { printf '%s\1' show "$@"; printf '\2'; }`, ...accepted].join('\n'),
    cwd: folderWith({ a: '' }),
    env: { PATH: process.env.PATH, HOME: '/expanded' },
    encoding: 'utf8',
  });

  expect(new Set(accepted).size).toBeGreaterThan(1000);
  const seen = printed.split('\x02').map((words) => words.split('\x01').slice(0, -1));
  expect(seen.slice(0, -1)).toEqual(accepted.map(parseSimpleCommand));
});

test('gives back any words that were quoted', async () => {
  const word = fc.string({ unit: 'binary' }).filter((text) => !text.includes('\0'));
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      const quoted = words.map((text) => `'${text.replaceAll("'", String.raw`'\''`)}'`);
      expect(parseSimpleCommand(['run', ...quoted].join(' '))).toEqual(['run', ...words]);
    }),
    { seed: 2 },
  );
});
