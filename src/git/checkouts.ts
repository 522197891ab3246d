import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { look, readPlainFile } from './plain-file.ts';
import { gitDirOf } from './refs.ts';
import { mainCheckout, type Repository } from './repository.ts';

const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-apply': 'patch',
};

export interface Checkout {
  root: string;
  gitDir: string;
}

/** The user's own checkouts. A task's is left out, whatever its agent has made of HEAD. */
export async function listCheckouts(repository: Repository): Promise<Checkout[]> {
  const { commonDir } = repository;
  const main = await mainCheckout(repository);
  const folder = join(commonDir, 'worktrees');
  const linked = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => !/^skein-[0-9a-f]{8}$/.test(name))
    .flatMap((name) => {
      const gitDir = join(folder, name);
      const pointer = readPlainFile(join(gitDir, 'gitdir'));
      const dotGit = pointer && resolve(gitDir, pointer.trimEnd());
      return dotGit && look(dotGit) ? { root: dirname(dotGit), gitDir } : [];
    });
  return gitDirOf(main) === commonDir ? [{ root: main, gitDir: commonDir }, ...linked] : linked;
}

export function hasCheckedOut({ gitDir }: Checkout, ref: string): boolean {
  return readPlainFile(join(gitDir, 'HEAD'))?.trimEnd() === `ref: ${ref}`;
}

/** The kind of operation that this checkout has begun on the branch, and would spoil if the branch moved. */
export function operationOn(checkout: Checkout, ref: string): string | null {
  const rebased = ['rebase-merge', 'rebase-apply'].map((name) =>
    readPlainFile(join(checkout.gitDir, name, 'head-name')),
  );
  if (rebased.includes(`${ref}\n`)) return 'rebase';
  if (!hasCheckedOut(checkout, ref)) return null;
  return Object.entries(UNDER_WAY).find(([name]) => look(join(checkout.gitDir, name)))?.[1] ?? null;
}
