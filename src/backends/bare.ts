import type { Session, SessionOptions } from './backend.ts';

/** How a backend answers one prompt with no tools, hooks or instructions of the user's, and keeps no record of it. */
export interface Bare {
  /** The session takes one turn. */
  open(options: SessionOptions): Session;
  /** Files in its config home that it would send to the model whatever it is told, and so must not see. */
  readonly hiddenInHome?: readonly string[];
}
