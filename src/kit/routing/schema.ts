import { z } from 'zod';
import { CLI_LABELS } from '../backend-names.ts';

const RUNNERS = Object.keys(CLI_LABELS);
const CLASSES = [
  'mechanical',
  'writing',
  'design',
  'visuals',
  'implementation',
  'testing',
  'review',
  'security-and-release',
] as const;

const slug = z.string().regex(/^[a-z0-9]+(?:-[a-z0-9]+)*$/, 'must be lower-case words joined by hyphens');
const login = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, "must be an account's id, in lower case");
const laneId = z.string().regex(/^[a-z]+\/[\w./-]+$/, 'must be <runner>/<model>');
const runner = z.enum(RUNNERS);
/** An agent reads these, so they may not point anywhere or hold a command. */
const prose = z
  .string()
  .min(1)
  .max(300)
  .refine((text) => !/[a-z\d]:\/\/|\bwww\.|[`\p{Cc}]/iu.test(text), 'must be one line with no URL and no backtick');
const notes = z.array(prose).optional();

function distinct<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).refine((items) => new Set(items).size === items.length, 'names something twice');
}

const Traits = z.object({
  tool: runner,
  vendor: slug,
  tier: z.enum(['very-strong', 'strong', 'mid', 'cheap']),
  vision: z.boolean(),
  imageGeneration: z.boolean(),
  local: z.boolean(),
  enforcesToolLimits: z.boolean(),
  advisoryOnly: z.boolean(),
});

const Lane = Traits.extend({
  model: z.string(),
  engineModel: z
    .string()
    .regex(/^[\w./:[\]-]+$/, 'must be the name of a model')
    .optional(),
  enabled: z.boolean().optional(),
  fullShellReviews: z.boolean().optional(),
  notes,
});
export type Lane = z.infer<typeof Lane>;

const Never = z.object({ lane: laneId, ...Traits.shape, why: prose }).partial();
export type Never = z.infer<typeof Never>;

const Row = z.object({
  id: slug,
  title: prose,
  trigger: prose,
  class: z.enum(CLASSES),
  writes: z.boolean(),
  runsCode: z.boolean().optional(),
  workflows: distinct(z.string().regex(/^[a-z0-9]+(?:-[a-z0-9]+)*\.yaml$/, "must be a workflow's file name")).min(1),
  lanes: distinct(laneId),
  narrows: slug.optional(),
  handledBy: z.literal('leader').optional(),
  never: z.array(Never).optional(),
  neverAuthor: z.boolean().optional(),
  neverClaimant: z.boolean().optional(),
  secondOpinion: z.object({ lanes: distinct(laneId).min(1), when: z.enum(['always', 'risk-high']) }).optional(),
  alsoDispatch: distinct(slug).optional(),
  notes,
});
export type Row = z.infer<typeof Row>;

const Tool = z.object({
  usesLogins: z.boolean(),
  rotation: distinct(login).optional(),
  unlimitedLogins: distinct(login).optional(),
});

/** xezar's `routing.json`: for each kind of work (a row), the runners and models (lanes) that may do it, best first. */
export const Routing = z.object({
  $schema: z.unknown().optional(),
  $comment: prose.optional(),
  schemaVersion: z.literal(1),
  defaults: z.object({ source: z.string().min(1), version: z.int().min(1) }),
  leader: z.object({ tool: runner, login, rule: prose }),
  tools: z.partialRecord(runner, Tool),
  lanes: z.record(laneId, Lane),
  reservedLanes: z.record(laneId, z.object({ escalation: z.boolean(), rows: distinct(slug) })),
  globalBans: z.array(z.object({ id: slug, checkedAt: z.enum(['file', 'dispatch', 'merge']), rule: prose })),
  vendorExclusions: z.array(z.object({ vendor: slug, why: prose.optional() })).optional(),
  tieRule: prose,
  noMatch: z.object({ attended: z.literal('ask-owner'), unattended: z.literal('park'), rule: prose }),
  lookAlikes: z.array(z.object({ rows: distinct(slug).min(2), rule: prose, test: prose.optional() })),
  rows: z.array(Row).min(1),
});
export type Routing = z.infer<typeof Routing>;
