import { hasCode } from '../domain/errors.ts';
import type { Git } from './git.ts';

const NAME = 'Skein';
const EMAIL = 'skein@localhost';
export const SKEIN_IDENTITY = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
};

export interface NewCommit {
  tree: string;
  parents: readonly string[];
  message: string;
}

export function commitAsSkein(git: Git, commit: NewCommit): Promise<string> {
  return commitTree(git.with({ environment: SKEIN_IDENTITY }), commit);
}

/** Falls back to Skein's identity, where git would guess one from the host's name or refuse. */
export async function commitAsUser(git: Git, commit: NewCommit): Promise<string> {
  try {
    return await commitTree(git.with({ settings: ['user.useConfigOnly=true'] }), commit);
  } catch (error) {
    if (hasCode(error, 'disk_full')) throw error;
    return commitAsSkein(git, commit);
  }
}

function commitTree(git: Git, { tree, parents, message }: NewCommit): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  return git.line(args, `${message.replaceAll('\0', '').trimEnd()}\n`);
}
