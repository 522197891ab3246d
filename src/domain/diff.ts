import { z } from 'zod';
import { ChangeCount } from './task.ts';

export const ObjectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'must be the full id of a git object');

/** The two trees, or commits, that a diff is between. */
export const DiffRange = z.object({ from: ObjectId, to: ObjectId });
export type DiffRange = z.infer<typeof DiffRange>;

export const FileVersion = z.object({ mode: z.string(), id: z.string().describe('Of its git blob') });
export type FileVersion = z.infer<typeof FileVersion>;

export const TreeFile = FileVersion.extend({ path: z.string() });
export type TreeFile = z.infer<typeof TreeFile>;

export const FileDiff = z.object({
  path: z.string(),
  oldPath: z.string().nullable().describe('Set for a rename'),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  before: FileVersion.nullable(),
  after: FileVersion.nullable(),
  additions: z.int(),
  deletions: z.int(),
  binary: z.boolean(),
  generated: z.boolean().describe('By its name, or by linguist-generated on the old side'),
  patch: z.string().nullable().describe("The file's git patch; null when it did not fit, so ask for this path alone"),
  encoding: z.enum(['utf8', 'latin1']).describe("What turns the patch back into git's exact bytes"),
});
export type FileDiff = z.infer<typeof FileDiff>;

export const Diff = z.object({
  files: z.array(FileDiff),
  total: ChangeCount,
  range: DiffRange.nullable().describe('null when there is nothing to compare'),
});
export type Diff = z.infer<typeof Diff>;
