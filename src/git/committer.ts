import type { Commit } from '../domain/checkout.ts';
import { messageOf, SkeinError } from '../domain/errors.ts';
import type { Environment } from '../system/child.ts';
import { pickVariables } from '../system/environment.ts';
import { SKEIN_IDENTITY, type NewCommit } from './commit-tree.ts';
import { Git } from './git.ts';

/** What says who the user is, and how to reach their key. */
const IDENTITY_VARIABLES =
  /^(PATH|EMAIL|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_CONFIG_GLOBAL|XDG_(CONFIG_HOME|RUNTIME_DIR)|SSH_(AUTH_SOCK|ASKPASS)|GNUPGHOME|GPG_TTY|(WAYLAND_)?DISPLAY|DBUS_SESSION_BUS_ADDRESS)$/;

export interface Committer {
  /** A name and an address. */
  identity: string;
  signs: boolean;
  commit(commit: NewCommit & { author?: Commit['author'] }): Promise<string>;
}

export interface CommitterOptions {
  checkout: string;
  shell: Environment;
  /** Whether `commit.gpgSign` is followed. A key that fails is then an error, never an unsigned commit. */
  maySign: boolean;
  signal?: AbortSignal;
}

/** Makes commits as `git commit` would in the user's checkout and shell, without hooks. */
export async function openCommitter({ checkout, shell, maySign, signal }: CommitterOptions): Promise<Committer> {
  const own = pickVariables(shell, (name) => IDENTITY_VARIABLES.test(name));
  const git = new Git({ cwd: checkout, signal, environment: own, settings: ['user.useConfigOnly=true'] });
  const [ident, signing] = await Promise.all([
    git.attempt(['var', 'GIT_COMMITTER_IDENT']),
    git.find(['config', '--type=bool', 'commit.gpgSign']),
  ]);
  const identity = /^.*>/.exec(ident.stdout.toString())?.[0];
  const signs = maySign && signing?.toString().trim() === 'true';
  return {
    identity: identity ?? `${SKEIN_IDENTITY.GIT_COMMITTER_NAME} <${SKEIN_IDENTITY.GIT_COMMITTER_EMAIL}>`,
    signs,
    async commit({ tree, parents, message, author }) {
      const environment = {
        ...own,
        ...(identity === undefined && SKEIN_IDENTITY),
        ...(author && { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email, GIT_AUTHOR_DATE: author.date }),
      };
      const args = ['commit-tree', signs ? '-S' : '--no-gpg-sign', ...parents.flatMap((id) => ['-p', id]), tree];
      try {
        return await git.with({ environment }).line(args, `${message.trimEnd()}\n`);
      } catch (cause) {
        if (!signs || signal?.aborted) throw cause;
        throw new SkeinError('conflict', `commit.gpgSign is on, and signing failed. ${messageOf(cause)}`, { cause });
      }
    },
  };
}
