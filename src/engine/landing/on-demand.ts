import { join } from 'node:path';
import { messageOf } from '../../domain/errors.ts';
import type { StateFolder } from '../../system/state-folder.ts';
import type { Core } from '../core.ts';
import type { Radar } from '../radar/radar.ts';
import type { Shelves } from '../shelves.ts';
import { listFolder } from '../workspace/folders.ts';
import type { Landings } from './landings.ts';

/** Held while a branch of the user's and their checkout move. An engine that leaves waits for it. */
export const MOVE_LOCK = 'landing/move';

export interface LandingParts {
  radar(): Promise<Radar>;
  landings(): Promise<Landings>;
}

export function unfinishedFolder(home: StateFolder): string {
  return join(home.path, 'unfinished-landings');
}

/** Loads the radar and landings at their first use, or at once if the last engine died in a landing. */
export function landingParts(core: Core, shelves: Shelves, isSafe: () => Promise<unknown>): LandingParts {
  let radar: Promise<Radar> | undefined;
  let landings: Promise<Landings> | undefined;
  const parts: LandingParts = {
    radar: () => (radar ??= import('../radar/radar.ts').then((module) => new module.Radar(core))),
    landings: () =>
      (landings ??= import('./landings.ts').then((module) => new module.Landings(core, shelves).recover(isSafe))),
  };
  if (listFolder(unfinishedFolder(core.home)).length > 0) {
    parts.landings().catch((error: unknown) => core.log('error', messageOf(error)));
  }
  return parts;
}
