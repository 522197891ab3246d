import type { Capabilities } from '../../domain/capabilities.ts';

/** A descriptor spreads this, and then names what it lacks. */
export const EVERY_CAPABILITY: Capabilities = {
  steer: true,
  images: true,
  thinking: true,
  efforts: true,
  tokens: true,
  cost: true,
  fork: true,
  plans: true,
  questions: true,
  subagents: true,
  taskTools: true,
  projectMcp: true,
  toolLimits: true,
  guarded: true,
  pinnedHooks: true,
};
