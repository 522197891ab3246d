import { z } from 'zod';
import { Shell } from '../domain/task-requests.ts';
import type { Engine } from '../engine/engine.ts';
import { operation } from './operation.ts';

const InShell = z.strictObject({ environment: Shell.optional() });

const Status = z.object({
  enabled: z.boolean(),
  judge: z.string().nullable().describe('The endpoint or the account that is asked'),
  problem: z.string().nullable().describe('Why it cannot be asked'),
});

async function load(engine: Engine, environment: Record<string, string> | undefined) {
  const [{ callerOf }, judge, keys] = await Promise.all([
    import('../engine/generate/application.ts'),
    import('../engine/unattended/judge.ts'),
    import('../engine/unattended/system-one.ts'),
  ]);
  return { caller: callerOf(engine, environment), judge, keys };
}

export const JUDGE_OPERATIONS = {
  'judge.status': operation({
    summary: 'Show who the judge is, and whether it is on and can be asked',
    route: 'GET /judge',
    input: InShell,
    output: Status,
    async run(engine, { environment }) {
      const { caller, judge } = await load(engine, environment);
      return judge.judgeStatus(engine, caller);
    },
  }),
  'judge.token': operation({
    summary: 'Store the key for the endpoint in judgeUrl',
    route: 'PUT /judge/key',
    input: InShell.extend({
      key: z
        .string()
        .trim()
        .regex(/^[!-~]{1,4096}$/, 'must be one word of at most 4,096 ASCII characters'),
    }),
    output: Status,
    async run(engine, { environment, key }) {
      const { caller, judge, keys } = await load(engine, environment);
      keys.storeKey(engine.home, caller.settings, key);
      return judge.judgeStatus(engine, caller);
    },
  }),
  'judge.logout': operation({
    summary: "Delete the judge's key",
    route: 'DELETE /judge/key',
    input: InShell,
    output: Status,
    async run(engine, { environment }) {
      const { caller, judge, keys } = await load(engine, environment);
      keys.forgetKey(engine.home);
      return judge.judgeStatus(engine, caller);
    },
  }),
  'judge.test': operation({
    summary: 'Ask the judge one fixed question',
    route: 'POST /judge/test',
    input: InShell,
    output: z.object({ probability: z.number().describe('That 4 is even') }),
    async run(engine, { environment }, callerLeft) {
      const { caller, judge } = await load(engine, environment);
      return judge.testJudge(engine, { ...caller, signal: callerLeft() });
    },
  }),
};
