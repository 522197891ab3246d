import { z } from 'zod';

export const PROJECT_FORMAT = 1;

/** The content of `project.json`. */
export const ProjectRecord = z.object({
  format: z.literal(PROJECT_FORMAT),
  id: z.string().describe('The name of its folder in the state folder'),
  name: z.string(),
  root: z.string(),
  repositoryId: z.string().nullable().describe('Also kept in the git directory; null for a folder without git'),
  trustedDigest: z.string().nullable(),
  withoutSandbox: z
    .enum(['undecided', 'ask', 'allow'])
    .describe('Whether commands need approval on a machine where no sandbox works'),
  openedAt: z.iso.datetime(),
});
export type ProjectRecord = z.infer<typeof ProjectRecord>;
