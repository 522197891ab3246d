import { z } from 'zod';
import { ChangeCount } from './task.ts';

export const FileDiff = z.object({
  path: z.string(),
  oldPath: z.string().nullable().describe('Set for a rename'),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  additions: z.int(),
  deletions: z.int(),
  binary: z.boolean(),
  patch: z.string().nullable().describe("The file's git patch; null when it did not fit, so ask for this path alone"),
});
export type FileDiff = z.infer<typeof FileDiff>;

export const Diff = z.object({ files: z.array(FileDiff), total: ChangeCount });
export type Diff = z.infer<typeof Diff>;
