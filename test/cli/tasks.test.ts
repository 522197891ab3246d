import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Page } from '../../src/domain/task-requests.ts';
import type { Task } from '../../src/domain/task.ts';
import { fake } from '../support/fake-script.ts';
import { scratchRepository } from '../support/scratch-repository.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { demoSkein, json, printed } from './drive.ts';

describe('skein tasks', () => {
  it('steers a task through its life, each command printing one JSON document', async () => {
    const skein = demoSkein();
    const { id, status } = await json(skein, 'run', 'Greet');
    expect(status).toBe('review');
    const [list, show, log, followed, diff, notes, checkpoints] = await Promise.all(
      [['list'], ['show', id], ['log', id], ['log', id, '-f'], ['diff', id], ['notes', id], ['checkpoints', id]].map(
        (args) => json<unknown>(skein, 'tasks', ...args),
      ),
    );
    expect(list).toMatchObject({ items: [{ id }], total: 1, nextCursor: null });
    expect(show).toMatchObject({ id, prompt: 'Greet' });
    expect(log).toHaveProperty('events.0.seq', 1);
    expect(followed).toEqual(log);
    expect(diff).toHaveProperty('total.files', 1);
    expect(notes).toHaveProperty('notes');
    expect(checkpoints).toHaveProperty('items.0.turn', 0);

    expect(await json(skein, 'tasks', 'update', id, '--title', 'New')).toMatchObject({ title: 'New' });
    expect((await skein.command(['tasks', 'accept', id, '--expected-version', '1'])).code).toBe(1);
    await json(skein, 'tasks', 'continue', id);
    expect(await json(skein, 'tasks', 'wait', id)).toMatchObject({ status: 'review' });
    expect(await json(skein, 'tasks', 'accept', id)).toMatchObject({ status: 'done' });
    expect(await json(skein, 'tasks', 'archive', id)).toMatchObject({ shelf: 'archive' });
    expect(await printed(skein, 'tasks', 'list', '--shelf', 'archive')).toMatch(new RegExp(`${id} +done +New`));
  });

  it("lists this project's tasks, or all, and cancels one", async () => {
    const skein = await serveScratch();
    const other = scratchRepository().root;
    const here = await json(skein, 'run', '--detach', fake({ waitFor: 'never' }));
    const there = await json(skein, 'run', 'Elsewhere', '--repo', other);
    const ids = async (...flags: string[]) =>
      (await json<Page<Task>>(skein, 'tasks', 'list', ...flags)).items.map(({ id }) => id);
    expect(await ids()).toEqual([here.id]);
    expect(await ids('--all')).toEqual([there.id, here.id]);
    expect(await ids('--all', '--status', 'done,failed')).toEqual([there.id]);

    await json(skein, 'tasks', 'cancel', here.id);
    const { code, stdout } = await skein.command(['tasks', 'wait', here.id, '--json']);
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { status: 'cancelled' }]);
  });

  it('pipes a diff that git applies exactly, whatever is in it', async () => {
    const skein = await serveScratch({ files: { 'old.txt': 'moved\n'.repeat(20), 'gone.txt': 'x\n' } });
    const write = { 'odd name é.txt': '\u001b[31mred\r\nno newline' };
    const shell = String.raw`mv old.txt new.txt; rm gone.txt; printf '\0\1\377' > blob.bin; seq 90000 > long.txt`;
    const { id, branch } = await skein.finish(fake({ write }, { shell }));
    const patch = join(skein.userHome, 'task.patch');
    writeFileSync(patch, await printed(skein, 'tasks', 'diff', id));
    skein.repository.git('apply', '--index', patch);
    expect(skein.repository.git('write-tree')).toBe(skein.repository.git('rev-parse', `${branch}^{tree}`));
    expect(await printed(skein, 'tasks', 'diff', id, '--stat')).toMatch(/renamed .*old\.txt → new\.txt/);
    expect(await printed(skein, 'tasks', 'diff', id, 'odd name é.txt', '--color', 'always')).toContain('+␛[31mred␍');
  });

  it('rewinds to a checkpoint, and forks from one', async () => {
    const skein = await serveScratch();
    const { id, worktree } = await skein.finish(fake({ write: { 'a.txt': 'first' } }));
    await json(skein, 'tasks', 'send', id, fake({ write: { 'a.txt': 'second' }, say: 'Again' }));
    await printed(skein, 'tasks', 'wait', id);
    expect(await printed(skein, 'tasks', 'checkpoints', id)).toMatch(/^ +0 [^]*^ +1 [^]*^ +2 /m);

    const fork = await json(skein, 'tasks', 'fork', id, '2', 'Go on');
    await json(skein, 'tasks', 'rewind', id, '1');
    expect(readFileSync(`${worktree}/a.txt`, 'utf8')).toBe('first');
    expect(readFileSync(`${(await skein.settled(fork.id)).worktree}/a.txt`, 'utf8')).toBe('second');
    expect(await printed(skein, 'tasks', 'log', id)).toMatch(/^Again\n[^]*Rewound to checkpoint 1/m);
  });

  it('deletes through the trash, which is emptied only when told to', async () => {
    const skein = await demoSkein().serve();
    const { id, worktree } = await skein.finish('Greet');
    expect(await printed(skein, 'tasks', 'delete', id)).toContain(`skein tasks restore ${id}`);
    expect(await json(skein, 'trash', 'list')).toMatchObject({ items: [{ id }] });
    await json(skein, 'tasks', 'restore', id);
    expect(existsSync(`${worktree}/README.md`)).toBe(true);
    expect(await printed(skein, 'disk')).toMatch(new RegExp(`${id} +Greet +[\\d.]+ k?B[^]* free`));

    await json(skein, 'tasks', 'delete', id);
    const unconfirmed = await skein.command(['trash', 'empty']);
    expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringMatching(/permanently.*--yes/) });
    expect(await json(skein, 'trash', 'empty', '--yes')).toEqual({ removed: [id] });
    expect(await json(skein, 'disk')).toMatchObject({ items: [] });
  });

  it("recover hands a waiting task the secret from the user's shell", async () => {
    const skein = await serveScratch({ environment: { SKEIN_ENV_PASSTHROUGH: 'DEPLOY_TOKEN' } });
    const secret = { DEPLOY_TOKEN: 'made-up-value-0123456789' };
    const id = (await skein.command(['run', '-d', fake({ say: 'Begun', waitFor: 'go' })], secret)).stdout.trim();
    await skein.heard(id, 'Begun');
    await skein.stop();
    const waiting = await skein.command(['tasks', 'wait', id]);
    expect(waiting).toMatchObject({ code: 3, stdout: expect.stringMatching(/DEPLOY_TOKEN[^]*skein recover/) });
    expect((await skein.command(['recover'], secret)).stdout).toBe('Nothing needs you.\n');
    expect(await json(skein, 'tasks', 'wait', id)).toMatchObject({ status: 'done' });
  });

  it('recovers a damaged record', async () => {
    const skein = await demoSkein().serve();
    const { id } = await skein.finish('Greet');
    await skein.stop();
    writeFileSync(join(skein.taskFolder(id), 'task.json'), '{"torn');
    expect(await printed(skein, 'recover')).toMatch(new RegExp(`damaged-task[^]*skein recover ${id}`));
    expect(await json(skein, 'recover', '--all')).toMatchObject({ items: [{ id }] });
    expect(await json(skein, 'recover')).toMatchObject({ items: [] });
    expect(await printed(skein, 'tasks', 'show', id)).toContain(`${id}  review  Greet`);
  });
});
