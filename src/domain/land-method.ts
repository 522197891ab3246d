import { z } from 'zod';

export const LandMethod = z.enum(['squash', 'merge', 'rebase']);
export type LandMethod = z.infer<typeof LandMethod>;
