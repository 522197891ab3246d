import { execFileSync, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { SKEIN_BIN, type ScratchSkein } from '../support/scratch-skein.ts';

const NOBODY = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
const isRoot = process.getuid?.() === 0;

export const USERS = ['root', 'an ordinary user'] as const;

/** Serves as that user. Where no real one can be had, the engine gets the id in a user namespace. */
export function serveAs(user: (typeof USERS)[number], skein: ScratchSkein): Promise<ScratchSkein> {
  const nobodyCanRun = () => spawnSync(NOBODY[0], [...NOBODY.slice(1), process.execPath, SKEIN_BIN, '-V']).status === 0;
  if (user === 'root' && !isRoot) skein.prefix = ['unshare', '--map-root-user'];
  if (user !== 'root' && isRoot) {
    skein.prefix = nobodyCanRun() ? NOBODY : ['unshare', '--map-user=65534', '--map-group=65534'];
    const folders = [dirname(skein.userHome), dirname(skein.repository.root)];
    if (skein.prefix === NOBODY) execFileSync('chown', ['-R', '65534:65534', ...folders]);
  }
  return skein.serve();
}
