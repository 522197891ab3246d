import { z } from 'zod';

const can = (what: string): z.ZodBoolean => z.boolean().describe(what);

/** What backends differ in. Every one streams text, runs tools, and can be interrupted and resumed. */
export const Capabilities = z.object({
  steer: can('Reading a message in the middle of a turn'),
  images: can('Seeing the images of a message'),
  thinking: can("Showing the model's reasoning"),
  efforts: can('Choosing how hard the model reasons'),
  tokens: can('Counting the tokens of each turn'),
  cost: can('Estimating what a turn cost'),
  fork: can("Going on from an earlier turn's bookmark"),
  plans: can('Keeping a plan of its work'),
  questions: can('Asking with a question tool of its own'),
  subagents: can('Showing the work of its subagents'),
  taskTools: can("Calling Skein's task tools"),
  projectMcp: can("Starting a trusted project's MCP servers"),
  toolLimits: can('Enforcing allowedTools and bashAllowlist. Without it, a step that has either is refused'),
  guarded: can('Asking before each command when there is no sandbox. Without it, such a task is refused'),
  pinnedHooks: can('Running the hook files that a step pins'),
});
export type Capabilities = z.infer<typeof Capabilities>;
