import { median, type Benchmark, type Figure } from '../benchmark.ts';
import { simulate, skein, switchOnFailure, waitForReset, type Outcome, type Policy } from './simulate.ts';
import { workloadOf } from './workload.ts';

/** The policy was tuned on other seeds, from 1000 up. */
const SEEDS = Array.from({ length: 20 }, (_, at) => at + 1);
/** About a half, three quarters and all of the three accounts' weekly allowance. */
const TASKS_PER_DAY = [30, 45, 60];
const BASELINES = { 'wait for the reset': waitForReset, 'switch only after a failure': switchOnFailure };

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

const MEASURES: Array<[name: string, unit: Figure['unit'], of: (weeks: Outcome[]) => number]> = [
  ['tasks finished', 'a week', (weeks) => mean(weeks.map(({ finished }) => finished))],
  ['median wait', 'min', (weeks) => median(weeks.flatMap(({ waits }) => waits))],
  ['mean wait', 'min', (weeks) => mean(weeks.flatMap(({ waits }) => waits))],
  ['turns refused', 'a week', (weeks) => mean(weeks.map(({ brokenTurns }) => brokenTurns))],
];

/** Nothing is timed, so every machine gives the same figures. */
export const quota: Benchmark = async () =>
  TASKS_PER_DAY.flatMap((load) => {
    const workloads = SEEDS.map((seed) => workloadOf(seed, load));
    const weeksUnder = (policy: Policy): Outcome[] => workloads.map((workload) => simulate(workload, policy));
    const ours = weeksUnder(skein);
    const baselines = Object.entries(BASELINES).map(([floorIs, policy]) => ({ floorIs, weeks: weeksUnder(policy) }));
    return MEASURES.flatMap(([name, unit, of]) =>
      baselines.map(({ floorIs, weeks }) => ({
        name: `${load} tasks a day: ${name}`,
        unit,
        value: of(ours),
        floor: of(weeks),
        floorIs,
      })),
    );
  });
