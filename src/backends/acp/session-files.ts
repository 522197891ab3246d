import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Purpose } from './preset.ts';

/** Unlike other lent files these keep their names, which a plugin needs, and go with the session, whose pass they hold. */
export function sessionFiles(lentFolder: string, released: AbortSignal): Purpose['writeFile'] {
  const folder = join(lentFolder, randomUUID());
  released.addEventListener('abort', () => void rm(folder, { recursive: true, force: true }).catch(() => {}));
  return (name, content) => {
    released.throwIfAborted();
    const file = join(folder, name);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, content, { mode: 0o600 });
    return file;
  };
}
