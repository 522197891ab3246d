import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { serveScratch, SKEIN_BIN } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';
import { landed, tested, writing } from './scene.ts';

test("an undo gives back the user's uncommitted work that was the very change", async () => {
  const skein = await serveScratch({ files: { a: 'old\n', b: 'old\n', '.gitignore': '.env\n' } });
  const { repository } = skein;
  const mine = { a: 'mine\n', notes: 'mine\n', '.env': 'mine\n' };
  const task = await skein.finish(fake({ write: { ...mine, b: 'new\n' } }, { shell: 'git add -f .env' }));
  repository.write(mine);
  const before = repository.git('status', '--porcelain', '--ignored');
  const { id } = await landed(skein, [task]);
  expect(repository.git('status', '--porcelain', '--ignored')).toBe('');

  expect(await skein.client.call('landings.undo', { landing: id })).toMatchObject({ state: 'undone', reason: null });
  expect(repository.git('status', '--porcelain', '--ignored')).toBe(before);
  expect([...Object.keys(mine), 'b'].map((name) => repository.read(name))).toEqual([...Object.values(mine), 'old\n']);
});
