import { expect, test } from 'vitest';
import { seatbeltProfile } from './seatbelt.ts';

// These check the text alone. Only a Mac can say what the system makes of it.

test('an inner rule and a guard come after the rule that they make an exception to', () => {
  const lines = seatbeltProfile([
    { access: 'protect', path: '/made-up/tasks/own/hooks' },
    { access: 'write', path: '/made-up/tasks/own' },
    { access: 'hide', path: '/made-up/tasks' },
  ]).split('\n');
  const ofPaths = lines.flatMap((line) => /^\((\w+) .*\(subpath "(.*)"\)\)$/.exec(line)?.slice(1).join(' ') ?? []);
  expect(ofPaths).toEqual(['deny /made-up/tasks', 'allow /made-up/tasks/own', 'deny /made-up/tasks/own/hooks']);
  expect(lines).toContain('(deny file-write-unlink (literal "/made-up"))');
});

test('a path stays a string', () => {
  const profile = seatbeltProfile([{ access: 'write', path: '/a\\")) (allow default) (("' }]);
  expect(profile.replaceAll(/"(?:[^"\\]|\\.)*"/g, '')).not.toContain('allow default');
});

test('a closed network leaves only its own ports', () => {
  expect(seatbeltProfile([], { ports: [33_001] }).match(/\(remote ip "[^"]*"\)/g)).toEqual([
    '(remote ip "localhost:33001")',
  ]);
});
