import { NO_USAGE, type Usage } from '../../domain/usage.ts';
import type { TurnEnd } from '../backend.ts';
import type { Wire } from '../common/wire.ts';

export interface StreamedBlock {
  readonly type: 'text' | 'thinking';
  readonly id: string;
}

export interface ClaudeState {
  readonly sessionId: string;
  readonly model: string;
  /** The model reply that is streaming, and its blocks whose whole copy is still to come. */
  readonly reply: { readonly id: string; readonly usage: Wire };
  readonly streamed: readonly StreamedBlock[];
  /** Calls that were shown as a plan, so that their results are not shown. */
  readonly planCalls: readonly string[];
  /** Tokens emitted since the last result, which counts them again. */
  readonly reported: Usage;
  /** The latest replies of subagents whose tokens have been emitted. Each comes again with every block. */
  readonly counted: readonly string[];
  readonly totalCost: number | null;
  /** Whether this CLI says when it takes up each message. One that does not cannot be steered safely. */
  readonly acknowledges: boolean;
  readonly unread: readonly string[];
  /** A result can arrive while subagents still work, so a turn lasts for as long as this is true. */
  readonly busy: boolean;
  readonly backgroundTasks: readonly string[];
  readonly bookmark: string | null;
  readonly apiError: string;
  readonly lastResult: TurnEnd | null;
}

export function initialState(resumed: boolean): ClaudeState {
  return {
    sessionId: '',
    model: '',
    reply: { id: '', usage: {} },
    streamed: [],
    planCalls: [],
    reported: NO_USAGE,
    counted: [],
    totalCost: resumed ? null : 0,
    acknowledges: false,
    unread: [],
    busy: false,
    backgroundTasks: [],
    bookmark: null,
    apiError: '',
    lastResult: null,
  };
}

export function turnEndOf({ busy, acknowledges, unread, lastResult }: ClaudeState): TurnEnd | null {
  return busy || (acknowledges && unread.length > 0) ? null : lastResult;
}
