import { z } from 'zod';
import type { SessionOptions } from '../../backends/backend.ts';
import { detailOf, text, texts, wire, type Wire } from '../../backends/common/wire.ts';
import type { Workbench } from '../../backends/workbench.ts';
import { SkeinError } from '../../domain/errors.ts';
import type { ToolKind } from '../../domain/event.ts';
import { describeIssues } from '../../store/json-file.ts';
import type { Redactor } from '../../system/redaction.ts';
import type { Jobs } from './commands/jobs.ts';
import type { ToolDefinition, ToolResult } from './tool.ts';

/** What the tools of one session share. */
export interface ToolSession {
  session: SessionOptions;
  workbench: Workbench;
  redactor: Redactor;
  /** For each real path, a digest of the file as the model last saw it. */
  seen: Map<string, string>;
  jobs: Jobs;
  /** The private addresses that the user has allowed. */
  approved: Set<string>;
}

export interface Call extends ToolSession {
  id: string;
  signal: AbortSignal;
}

export interface Traits {
  name: string;
  description: string;
  kind: ToolKind;
  /**
   * What `allowedTools` knows it by; null for one that every step has. Bash, Edit and Write are judged by the command
   * or path, so those tools consult the guard themselves, through `startCommand` and `locateToWrite`.
   */
  policy: string | null;
  /** `reads` may run beside others. `acts` needs approval where there is no sandbox. */
  effect: 'reads' | 'keeps' | 'acts';
}

export interface Tool extends Traits {
  definition(): ToolDefinition;
  show(input: Wire): { subject: string; detail?: string };
  run(input: Wire, call: Call): Promise<string | ToolResult>;
}

interface ToolSpec<Shape extends z.ZodRawShape> extends Traits {
  /** The first field is the subject of the call in the thread. */
  input: Shape;
  show?: Tool['show'];
  run(input: z.infer<z.ZodObject<Shape>>, call: Call): Promise<string | ToolResult> | string;
}

export function defineTool<Shape extends z.ZodRawShape>(spec: ToolSpec<Shape>): Tool {
  const { name, description, kind, policy, effect } = spec;
  const schema = z.strictObject(spec.input);
  const [first = ''] = Object.keys(spec.input);
  let definition: ToolDefinition | undefined;
  const define = (): ToolDefinition =>
    (definition ??= { name, description, inputSchema: compact(z.toJSONSchema(schema, { io: 'input' })) });
  return {
    name,
    description,
    kind,
    policy,
    effect,
    definition: define,
    show:
      spec.show ??
      (({ [first]: subject, ...rest }) => ({
        subject: text(subject) || texts(subject).join(', '),
        detail: detailOf(rest),
      })),
    async run(input, call) {
      // Some models send null for each field that they mean to leave out.
      const parsed = schema.safeParse(Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)));
      if (parsed.success) return spec.run(parsed.data, call);
      const takes = JSON.stringify(define().inputSchema);
      throw new SkeinError(
        'invalid',
        `Mend the input and call again. ${describeIssues(parsed.error)}\n${name} takes ${takes}`,
      );
    },
  };
}

/** A tool whose schema is someone else's, and who checks the input itself. */
export function foreignTool(traits: Traits, inputSchema: Record<string, unknown>, run: Tool['run']): Tool {
  const { name, description } = traits;
  return {
    ...traits,
    definition: () => ({ name, description, inputSchema }),
    show: (input) => ({ subject: '', detail: detailOf(input) }),
    run,
  };
}

/** Bounds are checked on each call, and not worth their tokens in each prompt. */
const UNSAID = /^(?:\$schema|additionalProperties|pattern|(?:min|max)(?:imum|Length|Items)|exclusiveMinimum)$/;

export function compact(schema: object): Record<string, unknown> {
  const kept = (key: string, value: unknown): unknown =>
    UNSAID.test(key) && typeof value !== 'object' ? undefined : value;
  return wire(JSON.parse(JSON.stringify(schema, kept)));
}

/** Throws a guard's refusal. */
export async function unlessRefused(ruling: Promise<string | null>): Promise<void> {
  const refusal = await ruling;
  if (refusal !== null) throw new SkeinError('forbidden', refusal);
}

export const seconds = z.number().positive().max(86_400);
