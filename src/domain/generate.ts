import { z } from 'zod';

export const GENERATE_LIMITS = {
  maxInputBytes: 1024 * 1024,
  maxOutputBytes: 262_144,
  minTimeoutMs: 1000,
  maxTimeoutMs: 300_000,
} as const;

const version = z.literal(1);

export const GenerateTarget = z.strictObject({
  account: z.string().min(1).max(240).describe('An account, such as claude/work'),
  model: z
    .string()
    .max(300)
    .regex(/^[\w-]+\/[\w~@][^\s\p{Cc}]*$/u, 'must be backend/model or backend/model/effort')
    .describe('backend/model or backend/model/effort'),
});
export type GenerateTarget = z.infer<typeof GenerateTarget>;

/** The six fields of xcb's application API. None has a default. */
export const GenerateRequest = GenerateTarget.extend({
  version,
  prompt: z
    .string()
    .refine((text) => text.trim() !== '', 'cannot be empty')
    .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must be UTF-8 with no NUL')
    .refine((text) => new TextEncoder().encode(text).length <= GENERATE_LIMITS.maxInputBytes, 'is over 1 MiB'),
  timeoutMs: z.int().min(GENERATE_LIMITS.minTimeoutMs).max(GENERATE_LIMITS.maxTimeoutMs),
  maxOutputBytes: z.int().min(1).max(GENERATE_LIMITS.maxOutputBytes),
});
export type GenerateRequest = z.infer<typeof GenerateRequest>;

const FailureCode = z.enum([
  'invalid_request',
  'unavailable',
  'busy',
  'deadline',
  'cancelled',
  'provider_error',
  'output_limit',
  'custody_unproven',
]);
export type FailureCode = z.infer<typeof FailureCode>;

export const GenerateResponse = z.discriminatedUnion('status', [
  z.object({
    version,
    status: z.literal('completed'),
    requestId: z.string(),
    account: z.string(),
    model: z.string(),
    text: z.string(),
    outcome: z.object({ terminal: z.literal('completed'), joined: z.literal(true), effects: z.literal('none') }),
  }),
  z.object({
    version,
    status: z.literal('failed'),
    code: FailureCode,
    requestId: z.string().optional(),
    why: z.string().describe("In Skein's own words, never the model's or the provider's"),
  }),
]);
export type GenerateResponse = z.infer<typeof GenerateResponse>;

export const ApplicationAccount = z.object({
  id: z.string(),
  label: z.string(),
  provider: z.string(),
  enabled: z.boolean(),
  busy: z.boolean(),
  connected: z.boolean(),
  runtimeAdmitted: z.boolean(),
  available: z.boolean(),
  reason: z
    .enum([
      'application_not_qualified',
      'account_disabled',
      'account_busy',
      'not_connected',
      'runtime_unavailable',
      'models_unavailable',
    ])
    .nullable(),
  models: z.array(z.object({ key: z.string(), label: z.string(), observedAtMs: z.number() })),
});
export type ApplicationAccount = z.infer<typeof ApplicationAccount>;

export const GenerateCapabilities = z.object({
  version,
  supported: z.boolean(),
  zeroTools: z.literal(true),
  zeroHooks: z.literal(true),
  ephemeral: z.literal(true),
  limits: z.object({ maxInputBytes: z.int(), maxOutputBytes: z.int(), minTimeoutMs: z.int(), maxTimeoutMs: z.int() }),
  accounts: z.array(ApplicationAccount),
});
export type GenerateCapabilities = z.infer<typeof GenerateCapabilities>;

const EFFORT = /^(?:off|none|minimal|low|medium|high|xhigh|max|ultra)$/;

/** A model's own name may hold slashes, so the last part is an effort only if it is the name of one. */
export function parseModelKey(key: string): { backend: string; model: string | null; effort: string | null } {
  const [backend = '', ...parts] = key.split('/');
  const effort = parts.length > 1 && EFFORT.test(parts.at(-1) ?? '') ? (parts.pop() ?? null) : null;
  const model = parts.join('/');
  return { backend: backend.toLowerCase(), model: model === 'default' ? null : model, effort };
}
