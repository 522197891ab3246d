import type { ValueType } from '../text/value-types.ts';

/** A `project` setting may also stand in the user's file. A `user` setting may stand only there. */
export type Scope = 'user' | 'project';

export interface XezarKey {
  /** Keys joined by dots. */
  path: string;
  /** Turns xezar's form into ours. Undefined means that the key counts as not set. */
  convert?(value: unknown): unknown;
}

export interface Setting<Value> {
  type: ValueType<Value>;
  default: NoInfer<Value>;
  /** Stands in the docs for a default that depends on the machine. */
  defaultInWords?: string;
  scope: Scope;
  help: string;
  /** Where xezar keeps the same choice: in its user file, its project file, or variables (the first one wins). */
  xezar?: { user?: XezarKey; project?: XezarKey; variables?: readonly string[] };
  /** The same for cezar, whose user and project files have the same keys. */
  cezar?: { key?: XezarKey; variables?: readonly string[] };
  /** Combines two layers. Without it, the higher one wins. */
  merge?(lower: NoInfer<Value>, higher: NoInfer<Value>): NoInfer<Value>;
  /** Marks a safety setting: when a layer's word on it cannot be read, it takes this value, not a lower layer's. */
  safest?: NoInfer<Value>;
  /** A value stricter than that, which a misspelt word was evidently meant to be. */
  meant?(typed: string): NoInfer<Value> | undefined;
  /** Whether a project must be trusted to set this value, over what the user's own files say. */
  loosens?(value: NoInfer<Value>, usersOwn: NoInfer<Value>): boolean;
}

export function setting<Value>(row: Setting<Value>): Setting<Value> {
  return row;
}
