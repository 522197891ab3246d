import { z } from 'zod';

/** Something wrong in a file or variable that a person wrote. */
export const Problem = z.object({
  source: z.string().describe('A file path, or the name of a variable or flag'),
  line: z.int().nullable(),
  severity: z.enum(['error', 'warning']),
  message: z.string(),
});
export type Problem = z.infer<typeof Problem>;

export function describeProblem({ source, line, message }: Problem): string {
  return `${source}${line === null ? '' : `:${line}`}: ${message}`;
}
