import { z } from 'zod';

const Offer = z.object({
  id: z.string(),
  runner: z.string(),
  model: z.string(),
  logins: z.array(z.string()).describe("Empty for a runner that uses only its CLI's own"),
});
export type Offer = z.infer<typeof Offer>;

/** What a row of `routing.json` comes to on this machine, now. */
export const RowAnswer = z.object({
  id: z.string(),
  class: z.string(),
  writes: z.boolean(),
  handledBy: z.string().nullable(),
  workflows: z.array(z.string()),
  availability: z.union([
    z.object({ verified: z.literal(true), checkedAt: z.string() }),
    z.object({ verified: z.literal(false), reason: z.string() }),
  ]),
  removed: z.array(z.object({ id: z.string(), reason: z.string() })),
  wait: z.string().nullable().describe('Why nothing can be started'),
  lanes: z.array(Offer.extend({ byEscalation: z.boolean() })).describe('Best first'),
  secondOpinions: z.array(Offer.extend({ when: z.string() })),
  escalations: z.array(Offer).describe('Only to be chosen by hand'),
  also: z.array(z.string()),
  dispatchChecks: z.array(z.string()).nullable().describe('The bans that whoever starts the task must check'),
  outOfQuota: z.array(z.object({ lane: z.string(), login: z.string(), until: z.iso.datetime() })),
});
export type RowAnswer = z.infer<typeof RowAnswer>;
