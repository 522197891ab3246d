import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { bubblewrap } from '../support/requires.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';
import { get, noticesOf, serveLocally, succeeding } from './probes.ts';

const ISOLATED = { sandbox: 'isolated' } as const;

function keptStage(skein, id: string): string {
  return /kept in (.*)/.exec(
    noticesOf(skein, id)
      .map(({ text }) => text)
      .join('\n'),
  )[1];
}

describe.skipIf(!bubblewrap)('the isolated profile', () => {
  test.each(['agent', 'check'])(
    'shows an %s its files, status and diff, and no secret, history or network',
    async (as) => {
      const server = await serveLocally();
      const skein = await serveScratch({
        files: { 'a.txt': 'one\n', '.env': 'KEY=1', '.env.example': '', 'tls/server.pem': '' },
      });
      skein.repository.commit({ 'b.txt': '' });
      const { root } = skein.repository;
      const allowed = [
        'cat .env.example',
        '[ -z "$(git status --porcelain)" ]',
        'echo two >> a.txt && git diff | grep +two',
      ];
      const denied = [
        'cat .env',
        'cat tls/server.pem',
        'git show HEAD:.env',
        'git rev-parse --verify HEAD~',
        'git commit -am Work',
        `cat ${root}/.env`,
        `cat ${root}/.git/HEAD`,
        `cat ${skein.home.path}-worktrees/*/$SKEIN_TASK_ID/.env`,
        get(server.url),
      ];
      expect(await succeeding(skein, [...allowed, ...denied], { as, ...ISOLATED })).toEqual(allowed);
    },
  );

  test('publishes on success, file by file, but not over an edit made meanwhile, a link or a guarded path', async () => {
    const skein = await serveScratch({
      files: { mine: '1', both: '1', 'old/gone': '1', 'was-file': '1', '.gitignore': 'out\n' },
    });
    const shell = `echo 2 | tee mine both out; rm -r old was-file; mkdir -p was-file .skein; echo 2 > 'was-file/né w'
      chmod +x mine; ln -s mine link; echo {} > .skein/config.json`;
    const { id } = await skein.start(fake({ shell }, { say: 'Edited.', waitFor: 'go' }), {
      ...ISOLATED,
      worktree: false,
    });
    await skein.heard(id, 'Edited.');
    const { repository } = skein;
    expect(repository.git('status', '--porcelain')).toBe('');
    repository.write({ both: 'by hand' });
    skein.release('go');

    expect((await skein.settled(id)).status).toBe('done');
    expect(readdirSync(repository.root).toSorted()).toEqual(['.git', '.gitignore', 'both', 'mine', 'was-file']);
    expect(['mine', 'both', 'was-file/né w'].map((name) => repository.read(name))).toEqual(['2\n', 'by hand', '2\n']);
    expect(statSync(repository.path('mine')).mode & 0o100).toBeTruthy();
    expect(noticesOf(skein, id)[0].text.split('\n').slice(1).toSorted()).toEqual([
      '.skein/config.json: a task may not write there',
      'both: it has changed outside the stage',
      'link: it is not a regular file',
    ]);
    expect(readFileSync(join(keptStage(skein, id), 'both'), 'utf8')).toBe('2\n');
  });

  test('keeps the stage of a failed check, and starts the next run afresh', async () => {
    const skein = await serveScratch({
      files: workflowFile({ id: 'c', command: '[ -e half ] || { touch half; false; }' }),
    });
    const { id, ...task } = await skein.finish('Check', { workflow: 'w', ...ISOLATED });
    expect([task.status, task.changes.files, existsSync(join(keptStage(skein, id), 'half'))]).toEqual([
      'failed',
      0,
      true,
    ]);
    await skein.client.call('tasks.continue', { id });
    expect(await skein.settled(id)).toMatchObject({ status: 'failed', steps: [{ runs: 2 }] });
  });

  test('an agent finds its stage again after kill -9 and after a failure', async () => {
    const skein = await serveScratch();
    const steps = [
      { write: { first: '' } },
      { say: 'Begun.', waitFor: 'never' },
      { apiError: 'Broke' },
      { shell: 'cp first second' },
    ];
    const { id } = await skein.start(fake(...steps), ISOLATED);
    await skein.heard(id, 'Begun.');
    await skein.stop('SIGKILL');
    await skein.serve();
    expect(await skein.settled(id)).toMatchObject({ status: 'failed', changes: { files: 0 } });
    await skein.client.call('tasks.continue', { id });
    expect(await skein.settled(id)).toMatchObject({ status: 'review', changes: { files: 2 } });
  });
});
