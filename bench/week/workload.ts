/** Time is in minutes from Monday 00:00. Use is in percent of one account's five-hour allowance. */
export const WEEK = 7 * 24 * 60;
export const SLOTS = 4;
export const WINDOWS = [
  { name: 'five_hour', minutes: 5 * 60, size: 100 },
  { name: 'seven_day', minutes: WEEK, size: 900 },
];
export const ACCOUNTS = ['a', 'b', 'c'];
/** What it costs to read a session again where, or when, it is no longer cached. */
export const COLD_CACHE = 1;

const DAY_STARTS = 9 * 60;
const DAY_LASTS = 9 * 60;
/** Monday to Sunday, relative to a working day. */
const BUSYNESS = [1, 1, 1, 1, 1, 0.25, 0.25];

export interface Job {
  arrives: number;
  steps: Array<{ minutes: number; usePerMinute: number }>;
}

export interface Workload {
  jobs: Job[];
  /** Each account's week began earlier, and has been used in proportion. */
  weekBegan: number[];
  /** The owner's own chats on the first account, which no task sees until its next reading. */
  ownUse: Map<number, number>;
}

/** Park and Miller's generator. Its first values follow the seed closely, so they are dropped. */
function randomFrom(seed: number): () => number {
  const MODULUS = 2 ** 31 - 1;
  let state = seed;
  const next = (): number => (state = (state * 48_271) % MODULUS) / MODULUS;
  for (let dropped = 0; dropped < 8; dropped++) next();
  return next;
}

/** Tasks come in batches of one to five during working hours, and have one to three steps of log-normal length and appetite. */
export function workloadOf(seed: number, tasksPerDay: number): Workload {
  const random = randomFrom(seed);
  const upTo = (most: number): number => 1 + Math.floor(random() * most);
  const around = (median: number, spread: number): number =>
    median * Math.exp(spread * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()));
  const step = (): Job['steps'][number] => ({ minutes: Math.ceil(around(8, 0.7)), usePerMinute: around(0.45, 0.4) });

  const jobs: Job[] = [];
  const ownUse = new Map<number, number>();
  for (const [day, busyness] of BUSYNESS.entries()) {
    const moment = (): number => day * 24 * 60 + DAY_STARTS + upTo(DAY_LASTS);
    for (let left = Math.round(tasksPerDay * busyness); left > 0;) {
      const arrives = moment();
      for (let batch = Math.min(left, upTo(5)); batch > 0; batch--, left--) {
        jobs.push({ arrives, steps: Array.from({ length: upTo(3) }, step) });
      }
    }
    for (let chat = 0; chat < 8 * busyness; chat++) ownUse.set(moment(), around(3, 0.5));
  }
  return {
    jobs: jobs.toSorted((a, b) => a.arrives - b.arrives),
    weekBegan: ACCOUNTS.map(() => -upTo(WEEK - 1)),
    ownUse,
  };
}
