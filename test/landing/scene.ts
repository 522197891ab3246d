import { expect } from 'vitest';
import type { Landing, NewLanding } from '../../src/domain/landing.ts';
import type { Task } from '../../src/domain/task.ts';
import { fake } from '../support/fake-script.ts';
import { eventually, serveScratch, type ScratchSkein } from '../support/scratch-skein.ts';

export function writing(skein: ScratchSkein, title: string, write: Record<string, string>, more = {}): Promise<Task> {
  return skein.finish(fake({ write }), { title, ...more });
}

export function untilTested(skein: ScratchSkein, { id }: Landing): Promise<Landing> {
  return eventually(async () => {
    const landing = await skein.client.call('landings.get', { landing: id });
    expect(landing.state).not.toBe('testing');
    return landing;
  });
}

export async function tested(skein: ScratchSkein, tasks: Task[], more: Partial<NewLanding> = {}): Promise<Landing> {
  return untilTested(skein, await skein.client.call('landings.start', { tasks: tasks.map(({ id }) => id), ...more }));
}

export function confirm(skein: ScratchSkein, { id, commit }: Landing): Promise<Landing> {
  return skein.client.call('landings.confirm', { landing: id, commit: commit ?? '' });
}

export async function landed(skein: ScratchSkein, tasks: Task[], more: Partial<NewLanding> = {}): Promise<Landing> {
  const landing = await confirm(skein, await tested(skein, tasks, more));
  expect(landing.state).toBe('landed');
  return landing;
}

const SHOP = {
  'banner.txt': 'Welcome\n',
  'prices.sh': 'price() { echo 5; }\n',
  'cart.test.sh': 'test "$(price)" = 5\n',
  'test.sh': 'set -e\n. ./prices.sh\nfor each in *.test.sh; do echo "running $each"; . "./$each"; done\n',
  '.skein/config.json': JSON.stringify({ check: 'bash test.sh' }),
};

/**
 * Five agents that have written their files and wait for `go`. Two edit one line, and one renames a function that
 * another starts to call. Each of the later two knows its repair, and makes it when it is next spoken to.
 */
export async function fiveTasks(): Promise<{
  skein: ScratchSkein;
  ids: Record<'sale' | 'hours' | 'rename' | 'invoice' | 'docs', string>;
}> {
  const skein = await serveScratch({ files: SHOP, environment: { SKEIN_MAX_PARALLEL: '5' } });
  const start = async (title: string, write: Record<string, string>, repair: Record<string, string> = {}) => {
    const script = fake({ write, say: 'Written' }, { waitFor: 'go', endTurn: true }, { write: repair });
    const { id } = await skein.start(`${title}\n${script}`);
    await skein.heard(id, 'Written');
    return id;
  };
  const ids = {
    sale: await start('Announce the spring sale', { 'banner.txt': 'Spring sale\n' }),
    hours: await start(
      'Show the opening hours',
      { 'banner.txt': 'Open until 8\n' },
      { 'banner.txt': 'Spring sale, open until 8\n' },
    ),
    rename: await start('Rename price to unit_price', {
      'prices.sh': 'unit_price() { echo 5; }\n',
      'cart.test.sh': 'test "$(unit_price)" = 5\n',
    }),
    invoice: await start(
      'Test the invoice total',
      { 'invoice.test.sh': 'test "$(price)" = 5\n' },
      { 'invoice.test.sh': 'test "$(unit_price)" = 5\n' },
    ),
    docs: await start('Document the shop', { 'SHOP.md': 'A shop\n' }),
  };
  return { skein, ids };
}
