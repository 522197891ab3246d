import { z } from 'zod';

const MAX_DAYS = 3660;

const Day = z.iso.date('must be a day such as 2027-01-31');
const count = z.number().nullable();

export const UsageRange = z.strictObject({
  project: z.string().min(1).optional().describe("Only this project's use"),
  days: z.int().min(1).max(MAX_DAYS).default(30).describe('How many days, counted back from the last'),
  until: Day.optional().describe('The last day; by default today'),
});
export type UsageRange = z.infer<typeof UsageRange>;

/** One day's use of one model by one project on one account. Its figures are null if the backend reports none. */
export const UsageRow = z.object({
  day: Day,
  project: z.string(),
  account: z.string(),
  model: z.string().nullable(),
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
  estimatedCostUsd: count,
});
export type UsageRow = z.infer<typeof UsageRow>;

export const UsageReport = z.object({
  since: Day,
  until: Day,
  rows: z.array(UsageRow),
  damagedLines: z.int().describe('Lines of the ledger that could not be read, and so are not counted'),
  budgets: z
    .array(z.object({ name: z.string(), unit: z.enum(['usd', 'tokens']), amount: z.number(), used: z.number() }))
    .describe("Today's, whatever the range"),
});
export type UsageReport = z.infer<typeof UsageReport>;

export const UsageExport = z.object({
  name: z.string().describe('A name for the file'),
  text: z.string(),
  leftOut: z.string().nullable().describe('What the file does not hold'),
});
export type UsageExport = z.infer<typeof UsageExport>;

export const EXPORT_FORMATS = ['csv', 'json', 'xcb'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
