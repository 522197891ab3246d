import { expect, test } from 'vitest';
import { Terminal } from '../cli/terminal.ts';
import { tmux } from '../support/requires.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { writing } from './scene.ts';

test.skipIf(!tmux)('a terminal is asked before the branch moves, and again if it has moved meanwhile', async () => {
  const skein = await serveScratch();
  const { repository } = skein;
  const task = await writing(skein, 'Add a', { a: '1\n' });
  const terminal = new Terminal(skein, ['land', task.id, '--check', 'test -f a']);
  await terminal.shows('Land 1 task on main?');
  const moved = repository.commit({ b: '2\n' });
  terminal.press('y');
  await terminal.shows(/Land 1 task on main\?.*Land 1 task on main\?/s);
  expect(repository.git('rev-parse', 'main')).toBe(moved);
  terminal.press('y');
  await terminal.shows('[exit 0]');
  expect([repository.git('rev-parse', 'main^'), repository.read('a')]).toEqual([moved, '1\n']);
});
