import { z } from 'zod';

/** The label of the login that a backend's own CLI uses when the user types its command. */
export const OWN_LOGIN = 'default';

/** Who does a step's work, and who pays. */
export const Route = z.object({
  backend: z.string(),
  account: z.string().describe('A label among the accounts of that backend'),
  model: z.string().nullable(),
  effort: z.string().nullable(),
  lane: z.int().optional().describe('From a routing row: a later lane is used only while no earlier one can be'),
});
export type Route = z.infer<typeof Route>;

export function accountId({ backend, account }: Pick<Route, 'backend' | 'account'>): string {
  return `${backend}/${account}`;
}
