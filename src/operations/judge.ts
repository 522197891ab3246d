import { z } from 'zod';
import { Shell } from '../domain/task-requests.ts';
import type { Engine } from '../engine/engine.ts';
import type { Caller } from '../engine/generate/runtime.ts';
import { operation } from './operation.ts';

const InShell = z.strictObject({ environment: Shell.optional() });

const Status = z.object({
  enabled: z.boolean(),
  judge: z.string().nullable().describe('The endpoint or the account that is asked'),
  problem: z.string().nullable().describe('Why it cannot be asked'),
});

async function callerOf(engine: Engine, { environment }: z.infer<typeof InShell>): Promise<Caller> {
  return (await import('../engine/generate/application.ts')).callerOf(engine, environment);
}

async function status(engine: Engine, shell: z.infer<typeof InShell>): Promise<z.infer<typeof Status>> {
  const { judgeStatus } = await import('../engine/unattended/judge.ts');
  return judgeStatus(engine, await callerOf(engine, shell));
}

export const JUDGE_OPERATIONS = {
  'judge.status': operation({
    summary: 'Show who the judge is, and whether it is on and can be asked',
    route: 'GET /judge',
    input: InShell,
    output: Status,
    run: status,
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
    async run(engine, { key, ...shell }) {
      const { storeKey } = await import('../engine/unattended/system-one.ts');
      storeKey(engine.home, (await callerOf(engine, shell)).settings, key);
      return status(engine, shell);
    },
  }),
  'judge.logout': operation({
    summary: "Delete the judge's key",
    route: 'DELETE /judge/key',
    input: InShell,
    output: Status,
    async run(engine, shell) {
      const { forgetKey } = await import('../engine/unattended/system-one.ts');
      forgetKey(engine.home);
      return status(engine, shell);
    },
  }),
  'judge.test': operation({
    summary: 'Ask the judge one fixed question',
    route: 'POST /judge/test',
    input: InShell,
    output: z.object({ probability: z.number().describe('That 4 is even') }),
    async run(engine, shell, callerLeft) {
      const { testJudge } = await import('../engine/unattended/judge.ts');
      return testJudge(engine, { ...(await callerOf(engine, shell)), signal: callerLeft() });
    },
  }),
};
