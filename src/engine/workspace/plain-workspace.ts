import { join } from 'node:path';
import { SkeinError } from '../../domain/errors.ts';
import type { Workspace } from './workspace.ts';

/** A folder without git: a task can work there, but nothing records what it changed. */
export function plainWorkspace(path: string): Workspace {
  const needsGit = (): Promise<never> => Promise.reject(noRepository(path));
  return {
    path,
    sandboxRules: ({ readOnly }) => ({
      // A repository that an agent made here would run its config in the user's next git command, and in ours.
      rules: [
        { access: readOnly ? 'read' : 'write', path },
        { access: 'protect', path: join(path, '.git') },
      ],
      release() {},
    }),
    snapshot: () => Promise.resolve(null),
    commit: needsGit,
    diff: needsGit,
    range: needsGit,
    swapFiles: needsGit,
    countChanges: needsGit,
    rewind: needsGit,
  };
}

export function noRepository(folder: string): SkeinError {
  return new SkeinError('invalid', `${folder} is not in a git repository`);
}
