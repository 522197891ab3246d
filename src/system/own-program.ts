import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The file of one of this folder's small programs: bundled in a build, and as source where tests run the source. */
export function ownProgram(name: 'reaper' | 'bridge' | 'terminal'): string {
  const bundled = join(import.meta.dirname, `${name}.cjs`);
  return existsSync(bundled) ? bundled : join(import.meta.dirname, `${name}-main.ts`);
}
