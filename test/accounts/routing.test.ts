import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { routingFile } from './routing-file.ts';

const FILE = '.xezar/routing.json';

async function routed() {
  const files = {
    [FILE]: JSON.stringify(routingFile()),
    '.xezar/workflows/plain.yaml': 'name: plain\nsteps:\n  - id: work\n    prompt: "{{task}}"\n',
  };
  const skein = await serveScratch({ files });
  for (const label of ['a', 'b']) await skein.client.call('accounts.add', { backend: 'claude', label });
  skein.repository.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const merge = () => skein.repository.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
  return { skein, merge, routing: (...args) => skein.command(['routing', ...args]) };
}

test('rows are answered from the merged file, and only --check reads the working copy', async () => {
  const { skein, merge, routing } = await routed();
  expect(await routing('fix')).toMatchObject({ code: 1, stderr: expect.stringContaining('git remote set-head') });
  merge();
  skein.repository.write({ [FILE]: JSON.stringify({ ...routingFile(), tieRule: '' }) });
  expect(await routing('--check')).toMatchObject({ code: 1, stderr: expect.stringContaining('[shape] tieRule') });
  expect((await routing('--table', '--file', FILE)).code).toBe(1);
  expect((await routing('--table')).stdout).toContain('| review | review | false | claude/opus | tier=cheap |');
  expect(JSON.parse((await routing('--rows')).stdout.split('\n').slice(2).join('')).rows[0]).toEqual({
    id: 'fix',
    title: 'A title',
    trigger: 'A trigger',
  });

  expect((await routing('fix', 'sync', 'audit')).stdout.split('\n').slice(1, -1)).toEqual([
    `source=origin/main:${FILE}`,
    'row=fix class=implementation writes=true',
    'workflow=plain',
    'availability=unverified reason=there is no lane cache',
    'removed=claude/haiku reason=switched off',
    'removed=pi/small reason=pi is not installed',
    'lane=claude/opus runner=claude model=opus[1m] logins=a,b',
    'lane=claude/sonnet runner=claude model=sonnet logins=a,b',
    'escalation=claude/rare runner=claude model=rare logins=a,b by=hand',
    'also=review',
    'dispatch-checks=no-self-review',
    'row=sync class=mechanical writes=true',
    'handled-by=leader',
    'row=audit class=security-and-release writes=false',
    'workflow=plain',
    'availability=unverified reason=there is no lane cache',
    expect.stringMatching(/^wait=/),
  ]);
  expect((await routing('review', '--author', 'claude/opus')).stdout).toMatch(
    /shared model with claude\/opus\nlane=claude\/rare .*\nescalation-eligible=claude\/rare\n/,
  );
  const lanes = { 'claude/rare': { available: false, reason: 'gone\nlane=forged' } };
  skein.repository.write({
    '.local/xezar/runtime/lanes.json': JSON.stringify({ schemaVersion: 1, checkedAt: new Date(), lanes }),
  });
  expect((await routing('audit', '--author', 'claude/opus')).stdout).toMatch(
    /availability=verified[^]*\nwait=no-independent-lane\n/,
  );
  expect([
    (await routing('review', '--author', 'constructor')).code,
    (await routing()).code,
    (await routing('fxi')).code,
  ]).toEqual([2, 2, 1]);
});

test("--route uses every login of a row's best lane before the next lane", async () => {
  const { skein, merge, routing } = await routed();
  merge();
  const info = { status: 'rejected', rateLimitType: 'seven_day_opus', resetsAt: Math.floor(Date.now() / 1000) + 3600 };
  const spendOpus = fake({ raw: `${JSON.stringify({ type: 'rate_limit_event', rate_limit_info: info })}\n` });
  const run = async (...flags) =>
    JSON.parse((await skein.command(['run', spendOpus, '--sandbox', 'none', '--json', '--route', ...flags])).stdout);
  expect([await run('fix'), await run('fix'), await run('fix')]).toMatchObject([
    { workflow: 'plain', steps: [{ account: 'a', model: 'opus[1m]' }] },
    { steps: [{ account: 'b', model: 'opus[1m]' }] },
    { steps: [{ model: 'sonnet' }] },
  ]);
  expect((await routing('fix')).stdout).toMatch(/^out-of-quota=claude\/opus login=b until=/m);
  expect([await run('audit'), await run('fix', '--account', 'a')]).toMatchObject([
    { error: { code: 'conflict' } },
    { error: { code: 'invalid' } },
  ]);
});
