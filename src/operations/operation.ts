import type { z } from 'zod';
import type { Engine } from '../engine/engine.ts';

/** `anyone` needs no credential, `link` holds a one-time code, and `user` holds the token. */
export type Caller = 'anyone' | 'link' | 'user';

/** One thing that a client can ask of the engine. Routes, OpenAPI, the client and CLI commands derive from these. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  summary: string;
  /** A `:name` segment fills the input field of that name. The rest comes from the query, or from a JSON body. */
  route: `${'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE'} /${string}`;
  /** By default the user alone. */
  caller?: Caller;
  /** By default all but GET. Keystrokes are not worth a line each. */
  audited?: false;
  input: Input;
  output: Output;
  /** `callerLeft` gives a signal that is aborted when nobody waits for the answer any more. */
  run(
    engine: Engine,
    input: z.output<Input>,
    callerLeft: () => AbortSignal,
  ): z.output<Output> | Promise<z.output<Output>>;
}

export function operation<Input extends z.ZodObject, Output extends z.ZodType>(
  declared: Operation<Input, Output>,
): Operation<Input, Output> {
  return declared;
}
