import type { Usage } from '../../domain/usage.ts';
import type { TurnEnd } from '../backend.ts';

/** A subagent is a thread of its own, so most of this is kept by thread id. */
export interface CodexState {
  readonly rootThread: string;
  readonly model: string;
  /** The turn that each busy thread is in; empty for a subagent that is about to start one. */
  readonly running: ReadonlyMap<string, string>;
  /** The tool call that started each subagent. */
  readonly parents: ReadonlyMap<string, string>;
  readonly totals: ReadonlyMap<string, Usage>;
  /** The items whose text has come as deltas. */
  readonly streamed: readonly string[];
  /** The root thread's turns that have ended since the last `send`, the newest last. */
  readonly ended: ReadonlyArray<{ turnId: string; end: TurnEnd }>;
}

export const INITIAL_STATE: CodexState = {
  rootThread: '',
  model: '',
  running: new Map(),
  parents: new Map(),
  totals: new Map(),
  streamed: [],
  ended: [],
};

export function withEntry<Value>(
  map: ReadonlyMap<string, Value>,
  key: string,
  value: Value | null,
): Map<string, Value> {
  const copy = new Map(map);
  if (value === null) copy.delete(key);
  else copy.set(key, value);
  return copy;
}

/** How the work that began with `turnId` ended, or null while any thread is still busy. */
export function turnEndOf({ running, ended }: CodexState, turnId: string): TurnEnd | null {
  const over = running.size === 0 && ended.some((turn) => turn.turnId === turnId);
  return over ? (ended.at(-1)?.end ?? null) : null;
}
