import { z } from 'zod';

export const Commit = z.object({
  id: z.string(),
  parents: z.array(z.string()),
  author: z.object({ name: z.string(), email: z.string(), date: z.string() }),
  message: z.string(),
  task: z.string().nullable().describe('The task that its Skein-Task trailer names'),
});
export type Commit = z.infer<typeof Commit>;

export const Branch = z.object({
  name: z.string(),
  commit: z.string(),
  subject: z.string(),
  date: z.string(),
  upstream: z.string().nullable(),
  ahead: z.int().describe('Of its upstream, as last fetched'),
  behind: z.int(),
});
export type Branch = z.infer<typeof Branch>;

export const CheckoutStatus = z.object({
  root: z.string(),
  branch: z.string().nullable().describe('null when HEAD is detached'),
  commit: z.string().nullable(),
  branches: z.array(Branch).describe("The latest first, without the tasks' own"),
});
export type CheckoutStatus = z.infer<typeof CheckoutStatus>;
