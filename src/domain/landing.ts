import { z } from 'zod';
import { LandMethod } from './land-method.ts';
import { TASK_STATUSES } from './task-status.ts';
import { ChangeCount, Landed, TaskId } from './task.ts';

export const LANDING_FORMAT = 1;

export const LandingId = z.string().regex(/^[0-9a-f]{8}$/, 'a landing id is 8 hex digits');

export const Conflict = z.object({
  tasks: z.array(TaskId).describe('Two tasks, or one that conflicts with its base'),
  files: z.array(z.string()),
  base: z.string().nullable().describe('The base, if that is the other side'),
});
export type Conflict = z.infer<typeof Conflict>;

export const CheckFailure = z.object({
  name: z.string(),
  command: z.string(),
  error: z.string(),
  output: z.string().describe('Its head and tail'),
});
export type CheckFailure = z.infer<typeof CheckFailure>;

export const LandingEntry = z.object({
  task: TaskId,
  title: z.string(),
  changes: ChangeCount.nullable(),
  verdict: z.enum(['untested', 'ready', 'conflict', 'failed', 'refused']),
  problem: z.string().nullable().describe('Why it cannot land, in words that follow its name'),
  with: z.array(TaskId).describe('The tasks ahead of it that it conflicts with, or fails on top of'),
  files: z.array(z.string()).describe('The files in conflict'),
  failure: CheckFailure.nullable(),
  work: Landed.pick({ source: true, tree: true, base: true }).nullable().describe('What of the task was taken'),
  commit: z.string().nullable().describe('The combined result up to and including this task'),
  before: z
    .object({ status: z.enum(TASK_STATUSES), landed: Landed.nullable() })
    .nullable()
    .describe('What an undo puts back'),
  sentBack: z.boolean(),
});
export type LandingEntry = z.infer<typeof LandingEntry>;

export const Landing = z.object({
  format: z.literal(LANDING_FORMAT),
  id: LandingId,
  version: z.int(),
  project: z.string(),
  ref: z.string().describe('The branch to move'),
  method: LandMethod,
  keepOrder: z.boolean(),
  check: z.string().nullable().describe('A command given in place of all other checks'),
  state: z.enum(['testing', 'ready', 'blocked', 'stopped', 'landing', 'landed', 'undoing', 'undone']),
  reason: z.string().nullable().describe('What it is doing, why it stopped, or what was left to do by hand'),
  output: z.string().describe('The latest output of the check that is running'),
  from: z.string().describe('Where the branch was when the test began'),
  commit: z.string().nullable().describe('The tested commit, which holds each ready task'),
  entries: z.array(LandingEntry).describe('Those that can land come first, in order'),
  checks: z.array(z.object({ name: z.string(), command: z.string() })).describe('What passed on the commit'),
  committer: z.string().nullable(),
  signed: z.boolean(),
  alreadyThere: z
    .record(z.string(), z.array(z.string()))
    .optional()
    .describe("By checkout, the paths where the user's uncommitted work equalled the landing. An undo leaves them"),
  trials: z.array(TaskId).describe('The tasks that run its checks, while they exist'),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
});
export type Landing = z.infer<typeof Landing>;

const MAX_TASKS_IN_LANDING = 200;

export const NewLanding = z.strictObject({
  tasks: z.array(TaskId).min(1).max(MAX_TASKS_IN_LANDING),
  into: z.string().min(1).optional().describe("The branch to land on; by default the tasks' base"),
  method: LandMethod.optional().describe('By default the landMethod setting'),
  check: z.string().trim().min(1).optional().describe('Run this command in place of all other checks'),
  keepOrder: z.boolean().optional().describe('Land in the order given'),
});
export type NewLanding = z.infer<typeof NewLanding>;
