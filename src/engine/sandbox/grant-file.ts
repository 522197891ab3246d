import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { SkeinError } from '../../domain/errors.ts';
import { Grant } from '../../domain/sandbox.ts';
import { readJsonFile, writeJsonFile } from '../../store/json-file.ts';

const GRANTS_FORMAT = 1;
const MAX_GRANTS = 500;

const Stored = z.object({ format: z.literal(GRANTS_FORMAT), grants: z.array(Grant) });

/** What the user has granted to one task or one project. It lies in the state folder, where no agent can write. */
export class GrantFile {
  readonly path: string;

  constructor(folder: string) {
    this.path = join(folder, 'grants.json');
  }

  /** A damaged file grants nothing. */
  read(): Grant[] {
    const read = existsSync(this.path) ? readJsonFile(this.path, Stored, GRANTS_FORMAT) : null;
    return read?.state === 'ok' ? read.value.grants : [];
  }

  change(edit: (grants: Grant[]) => Grant[]): void {
    const read = readJsonFile(this.path, Stored, GRANTS_FORMAT);
    if (read.state === 'damaged') {
      throw new SkeinError('conflict', `${this.path} is damaged (${read.cause}). Mend or delete it.`);
    }
    const grants = edit(read.state === 'ok' ? read.value.grants : []);
    if (grants.length > MAX_GRANTS)
      throw new SkeinError('too_large', `${MAX_GRANTS} grants is the limit. Revoke some.`);
    writeJsonFile(this.path, { format: GRANTS_FORMAT, grants });
  }
}
