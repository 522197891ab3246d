import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { describe, expect, test } from 'vitest';
import { succeeding } from '../confinement/probes.ts';
import { fake } from '../support/fake-script.ts';
import { bubblewrap } from '../support/requires.ts';
import { Checkout, scratchFolder } from '../support/scratch-repository.ts';
import { ScratchSkein, serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';

describe.skipIf(!bubblewrap)('in the workspace profile', () => {
  test('its guards in the home folder are gone afterwards', async () => {
    const skein = await serveScratch();
    expect(await succeeding(skein, ['echo {} > ~/.claude/settings.json'])).toEqual([]);
    expect(readdirSync(join(skein.userHome, '.claude'))).toEqual(['fake']);
  });

  test("in the user's checkout it cannot write what runs later outside", async () => {
    const skein = await serveScratch({ files: { '.claude/README.md': '' } });
    const denied = [
      'git commit --allow-empty -m x',
      'touch .skein/config.json',
      'echo {} > .mcp.json',
      'mv .claude .moved',
      'echo {} > .claude/settings.json',
    ];
    expect(await succeeding(skein, ['touch file', ...denied], { worktree: false })).toEqual(['touch file']);
    expect(skein.repository.git('status', '--porcelain', '--ignored')).toBe('?? file');
  });

  test('its guards in that checkout are unseen by git, and are gone after a crash', async () => {
    const skein = await serveScratch();
    const exclude = skein.repository.read('.git/info/exclude');
    const { id } = await skein.start(fake({ say: 'Begun.', waitFor: 'never' }), { worktree: false });
    await skein.heard(id, 'Begun.');
    expect(skein.repository.git('status', '--porcelain')).toBe('');
    await skein.stop('SIGKILL');
    await skein.serve();
    expect((await skein.settled(id)).changes.files).toBe(0);
    expect(readdirSync(skein.repository.root).toSorted()).toEqual(['.git', 'README.md']);
    expect(skein.repository.read('.git/info/exclude')).toBe(exclude);
  });

  test('a read-only step cannot write its worktree', async () => {
    const skein = await serveScratch({
      files: workflowFile({ id: 'a', prompt: '{{task}}', allowedTools: ['Read', 'Bash'] }),
    });
    expect(await succeeding(skein, ['cat .git', 'touch file'], { workflow: 'w' })).toEqual(['cat .git']);
  });

  test("a project's own file loosens the sandbox only while its content is what was trusted", async () => {
    const skein = await serveScratch({ files: { '.skein/config.json': '{"sandboxAllow": ["ssh"]}' } });
    new Checkout(skein.userHome).write({ '.ssh/key': '' });
    const reads = async () => (await succeeding(skein, ['cat ~/.ssh/key'])).length > 0;
    const project = skein.repository.root;
    expect(await reads()).toBe(false);
    await skein.client.call('projects.update', {
      project,
      trustedDigest: (await skein.client.call('projects.get', { project })).trust.digest,
    });
    expect(await reads()).toBe(true);
    skein.repository.write({ '.skein/config.json': '{"sandboxAllow": ["ssh"], "sandbox": "none"}' });
    expect(await reads()).toBe(false);
  });
});

test('an agent gets its own variables and a check does not; neither gets the rest, unless it is passed through', async () => {
  const environment = {
    ANTHROPIC_API_KEY: 'made-up-1',
    OPENAI_API_KEY: 'made-up-2',
    STRAY: '1',
    WANTED: '1',
    SKEIN_ENV_PASSTHROUGH: 'WANTED',
  };
  const skein = await serveScratch({ environment });
  const probes = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'STRAY', 'WANTED', 'SKEIN_TASK_ID'].map(
    (name) => `printenv ${name}`,
  );
  expect(await succeeding(skein, probes)).toEqual([probes[0], probes[3], probes[4]]);
  expect(await succeeding(skein, probes, { as: 'check' })).toEqual([probes[3], probes[4]]);
});

test('no secret is stored, also when it is split over chunks, and the agent still gets the one that the user typed', async () => {
  const key = 'made-up-key-0123456789';
  const typed = `ghp_${'t0'.repeat(18)}`;
  const check = {
    id: 'c',
    command: 'printf %s "${DEPLOY_TOKEN:0:9}"; sleep 0.1; echo "${DEPLOY_TOKEN:9}"; seq 9999; echo $DEPLOY_TOKEN',
  };
  const skein = await serveScratch({
    files: workflowFile({ id: 'a', prompt: '{{task}}' }, check),
    environment: { DEPLOY_TOKEN: key, SKEIN_ENV_PASSTHROUGH: 'DEPLOY_TOKEN' },
  });
  const script = fake(
    { deltas: ['It is ', key.slice(0, 7), key.slice(7, 15), key.slice(15), '.'] },
    { shell: 'echo $DEPLOY_TOKEN | tee /dev/null', write: { a: '' } },
  );
  const { id } = await skein.finish(`Use ${typed}\n${script}`, { workflow: 'w' });
  expect(skein.said(id)).toBe('It is [redacted].\n');
  expect(
    skein
      .events(id)
      .flatMap(({ type, text }) => (type === 'output' ? text : []))
      .join(''),
  ).toMatch(/^\[redacted\]\n1\n/);
  expect(skein.turns()[0].prompt).toContain(typed);
  const stored = readdirSync(skein.home.path, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const everything =
    stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join() +
    skein.output +
    skein.repository.git('log', '--all', '--format=%B%D');
  expect([key, typed].filter((secret) => everything.includes(secret))).toEqual([]);
});

describe('on a machine without a sandbox', () => {
  function withoutSandbox(options = {}) {
    const bin = scratchFolder();
    for (const tool of ['git', 'sh', 'bash', 'cat', 'sleep', 'touch']) symlinkSync(which.sync(tool), join(bin, tool));
    return new ScratchSkein({ ...options, environment: { PATH: bin } }).serve();
  }
  const command = fake({ approvedShell: 'touch made' });

  test('a command needs approval, and the task is then marked unconfined', async () => {
    const skein = await withoutSandbox();
    const { id } = await skein.start(command, { attended: true });
    const { requests, unconfined } = await skein.until(id, 'waiting');
    expect([requests[0].ask.subject, unconfined]).toEqual(['touch made', false]);
    await skein.client.call('tasks.answer', { id, request: requests[0].id, answer: { kind: 'approval', allow: true } });
    expect(await skein.settled(id)).toMatchObject({ unconfined: true, changes: { files: 1 } });
  });

  test('a headless run refuses it and names the fix, until the project is allowed to run unconfined', async () => {
    const skein = await withoutSandbox();
    const refused = await skein.finish(command);
    expect(refused).toMatchObject({ unconfined: false, changes: { files: 0 } });
    expect(skein.said(refused.id)).toMatch(/Refused.*install bubblewrap.*--without-sandbox allow/);
    await skein.client.call('projects.update', { project: refused.project, withoutSandbox: 'allow' });
    expect(await skein.finish(command)).toMatchObject({ unconfined: true, changes: { files: 1 } });
  });

  test('a tighter profile is refused rather than weakened, and a step that only lacks Edit says what is left open', async () => {
    const skein = await withoutSandbox({
      files: workflowFile({ id: 'a', prompt: '{{task}}', allowedTools: ['Read'] }),
    });
    for (const sandbox of ['readonly', 'isolated', 'offline'] as const) {
      const { error, changes } = await skein.finish(fake({ write: { made: '' } }), { sandbox });
      expect([error, changes.files]).toEqual([expect.stringMatching(/needs a sandbox.*install bubblewrap/), 0]);
    }
    const { id, status } = await skein.finish(fake({ say: 'Read.' }), { workflow: 'w' });
    expect([status, JSON.stringify(skein.events(id))]).toEqual(['done', expect.stringContaining('can still write')]);
  });

  test('a check that the user wrote still runs, and marks the task', async () => {
    const skein = await withoutSandbox({ files: workflowFile({ id: 'c', command: 'touch made' }) });
    expect(await skein.finish('Check', { workflow: 'w' })).toMatchObject({ status: 'review', unconfined: true });
  });
});
