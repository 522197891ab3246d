import type { FailureCause } from '../../backends/backend.ts';
import { TurnFailure } from '../../backends/common/turn-failure.ts';
import type { Usage } from '../../domain/usage.ts';
import type { Message, Reply } from '../messages.ts';
import type { ToolDefinition } from '../tools/tool.ts';

export const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** What is known of a model. null is unknown. */
export interface ModelFacts {
  id: string;
  label: string;
  contextTokens: number | null;
  outputTokens: number | null;
  efforts: readonly Effort[];
  seesImages: boolean;
  /** In dollars for a million tokens. */
  prices: { input: number; output: number; cacheRead: number; cacheWrite: number } | null;
}

export interface Prompt {
  system: string;
  tools: readonly ToolDefinition[];
  messages: readonly Message[];
  /** Keeps a conversation's requests on one cache. */
  sessionId: string;
}

export interface Answered {
  reply: Reply;
  /** Whether it ended at the output limit. */
  cutOff: boolean;
  /** The provider's count of the prompt and the reply. */
  tokens: number;
}

export interface StreamListener {
  /** `block` counts the blocks of one reply. */
  piece(type: 'text' | 'thinking', block: number, text: string): void;
  used(usage: Usage): void;
}

export class ModelFailure extends TurnFailure {
  /** Whether the same request may well succeed later, and the wait that the provider asked for. */
  readonly retry: { afterMs: number | null } | null;
  /** Whether the prompt was too long. */
  readonly overflow: boolean;

  constructor(cause: FailureCause, message: string, { retry, overflow }: Pick<ModelFailure, 'retry' | 'overflow'>) {
    super(cause, message);
    this.retry = retry;
    this.overflow = overflow;
  }
}
