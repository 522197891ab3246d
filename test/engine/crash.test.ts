import { expect, test } from 'vitest';
import { survivesKills } from './crash-workload.ts';

const KILLS_A_SEED = 10;
const seeds = Array.from(
  { length: Number(process.env.SKEIN_TEST_KILLS ?? KILLS_A_SEED) / KILLS_A_SEED },
  (_, index) => index + 1,
);

test.each(seeds)(
  `${KILLS_A_SEED} kills at random moments lose nothing and leave no process (seed %i)`,
  { timeout: 300_000 },
  async (seed) => {
    expect(await survivesKills(seed, KILLS_A_SEED)).toBeGreaterThan(0);
  },
);
