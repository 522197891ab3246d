import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Terminal } from '../cli/terminal.ts';
import { isFree, servedProject } from '../support/dev-server.ts';
import { fake } from '../support/fake-script.ts';
import { processesWith } from '../support/processes.ts';
import { bubblewrap, tmux } from '../support/requires.ts';
import { eventually, serveScratch } from '../support/scratch-skein.ts';

const EDIT = fake({ shell: 'echo changed > page.html' });

async function project(more = {}) {
  const skein = await serveScratch({ files: { ...servedProject('original'), ...more } });
  const read = (console) => skein.client.call('consoles.read', { console: console.id });
  return Object.assign(skein, {
    read,
    open: (id, kind) => skein.client.call('consoles.open', { id, kind }),
    type: (console, keys) => skein.client.call('consoles.write', { console: console.id, keys }),
    prints: (console, wanted) => eventually(async () => expect((await read(console)).text).toMatch(wanted)),
    reaches: (console, state) =>
      eventually(async () => {
        const { console: now, text } = await read(console);
        expect(now.state, `${now.ending} ${text}`).toBe(state);
        return now;
      }),
  });
}

describe.skipIf(!bubblewrap)('trying a task', () => {
  test.each(['workspace', 'offline'])("the dev command serves the task's files under %s", async (sandbox) => {
    const skein = await project();
    const task = await skein.finish(EDIT, { sandbox });
    const dev = await skein.reaches(await skein.open(task.id, 'dev'), 'serving');
    expect(await (await fetch(dev.url)).text()).toBe('changed\n');
    expect(dev).toMatchObject({ command: 'npm run dev', port: task.port, sandboxed: true });
    await skein.prints(dev, `ready in ${sandbox}`);
    expect((await skein.open(task.id, 'dev')).id).toBe(dev.id);

    expect(await skein.client.call('consoles.close', { console: dev.id })).toMatchObject({ stopped: true, url: null });
    await expect(fetch(dev.url)).rejects.toThrow('fetch failed');
  });

  test.each(['tasks.delete', 'tasks.archive', 'tasks.cancel', 'SIGTERM', 'SIGKILL'])(
    '%s frees the port, and leaves nothing of the shell',
    async (ending) => {
      const skein = await project();
      const { id, port } = await skein.finish(EDIT);
      const [dev, shell] = [await skein.open(id, 'dev'), await skein.open(id, 'shell')];
      const word = randomUUID();
      await skein.type(shell, `setsid nohup sh -c 'sleep 600; : ${word}' >/dev/null 2>&1 &\r`);
      await skein.reaches(dev, 'serving');
      await eventually(() => expect(processesWith(word)).not.toEqual([]));
      const isGone = async () => expect([await isFree(port), processesWith(word)]).toEqual([true, []]);

      await (ending.startsWith('SIG') ? skein.stop(ending) : skein.client.call(ending, { id }));
      await (ending === 'SIGKILL' ? eventually(isGone) : isGone());
    },
  );

  test('the shell is a real terminal, is confined, and outlives a turn of the agent', async () => {
    const skein = await project();
    const { id, worktree } = await skein.finish(EDIT);
    const shell = await skein.open(id, 'shell');
    await skein.client.call('consoles.write', { console: shell.id, size: { columns: 77, rows: 21 } });
    await skein.type(
      shell,
      `stty size; echo x > ${skein.repository.root}/planted; cat ${skein.home.token}; sleep 600\r`,
    );
    await skein.prints(shell, /21 77[^]*Read-only[^]*No such file/);
    await skein.client.call('tasks.send', { id, text: fake({ shell: 'touch second' }) });
    await eventually(() => expect(existsSync(join(worktree, 'second'))).toBe(true));
    await skein.settled(id);

    await skein.type(shell, '\u0003');
    await skein.type(
      shell,
      'echo héllo > "$TMPDIR/a" && cp "$TMPDIR/a" by-hand.txt && git add . && git commit -qm Mine; exit 3\r',
    );
    expect(await skein.reaches(shell, 'ended')).toMatchObject({ exitCode: 3, stopped: false });
    expect(readFileSync(join(worktree, 'by-hand.txt'), 'utf8')).toBe('héllo\n');
    expect(skein.repository.git('log', '-1', '--format=%s', (await skein.task(id)).branch)).toBe('Mine');
    expect(existsSync(join(skein.repository.root, 'planted'))).toBe(false);
    expect(readFileSync(skein.home.audit, 'utf8')).not.toContain('consoles.write');
  });

  test('a freed worktree is set up again, and retention leaves one that is in use', async () => {
    const settings = { worktreeRetention: 1, reviewGate: false, setup: 'echo set up > page.html' };
    const skein = await project({ '.skein/config.json': JSON.stringify(settings) });
    const state = async ({ id }) => (await skein.task(id)).worktreeState;
    const first = await skein.finish(EDIT);
    const second = await skein.finish(EDIT);
    await eventually(async () => expect(await state(first)).toBe('stowed'));
    const dev = await skein.reaches(await skein.open(first.id, 'dev'), 'serving');
    await skein.finish(EDIT);
    await eventually(async () => expect(await state(second)).toBe('stowed'));
    expect(await (await fetch(dev.url)).text()).toBe('set up\n');
  });

  test("a port in use is named, so that another program's pages are never shown as the task's", async () => {
    const skein = await project();
    const { id, port } = await skein.finish(EDIT);
    const other = createServer().listen(port, '127.0.0.1');
    onTestFinished(() => void other.close());
    expect((await skein.reaches(await skein.open(id, 'dev'), 'ended')).ending).toContain(`port, ${port}`);
  });

  test('the command says what is missing, and hands the folder to an editor', async () => {
    const skein = await project({ 'package.json': '{}' });
    const { id, worktree } = await skein.finish(EDIT);
    expect((await skein.command(['tasks', 'dev', id])).stderr).toContain('This project has no dev command');
    expect((await skein.command(['tasks', 'shell', id])).stderr).toContain('needs a terminal');
    expect((await skein.command(['tasks', 'edit', id])).stderr).toContain('Name your editor');
    expect((await skein.command(['tasks', 'edit', id], { EDITOR: 'echo -n' })).stdout).toBe(worktree);
    await skein.client.call('tasks.archive', { id });
    expect((await skein.command(['tasks', 'edit', id], { EDITOR: 'true' })).stderr).toContain('tasks restore');
  });

  test.skipIf(!tmux)('the dev command and the shell work from a terminal', async () => {
    const skein = await project();
    const { id, port } = await skein.finish(EDIT);
    const dev = new Terminal(skein, ['tasks', 'dev', id]);
    await dev.shows(`Preview: http://localhost:${port}/`);
    await dev.shows('ready in workspace');
    expect(dev.state('pane_title')).not.toBe('title');
    dev.press('C-c');
    await dev.shows('[exit 0]');
    expect(await isFree(port)).toBe(true);

    const shell = new Terminal(skein, ['tasks', 'shell', id], { columns: 90 });
    await shell.shows(/[$#] ?\n/);
    shell.press('stty size; cat page.html; exit 4', 'Enter');
    await shell.shows(/40 90\nchanged\n[^]*\[exit 4\]/);
  });
});
