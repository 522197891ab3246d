import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../test/support/folder-with.ts';
import { copySession } from './move-session.ts';

test('copies the files of one session, and follows no link in either home', async () => {
  const elsewhere = folderWith();
  const from = folderWith({
    login: 'secret',
    'p/a/s.jsonl': 'new',
    'p/a/other.jsonl': '',
    'p/b/s.jsonl': { link: '../../login' },
    'p/c/s.jsonl': { pipe: true },
    'p/d/s.jsonl': 'escapes',
  });
  const to = folderWith({ login: 'own', 'p/a/s.jsonl': { link: '../../login' }, 'p/d': { link: elsewhere } });
  await copySession(['p/*/s.jsonl'], { from, to });
  expect(['p/a/s.jsonl', 'login'].map((name) => readFileSync(join(to, name), 'utf8'))).toEqual(['new', 'own']);
  expect([readdirSync(join(to, 'p')), readdirSync(join(to, 'p/a')), readdirSync(elsewhere)]).toEqual([
    ['a', 'd'],
    ['s.jsonl'],
    [],
  ]);
});
