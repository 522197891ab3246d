import { join } from 'node:path';
import { commitAsSkein } from './commit-tree.ts';
import { Git, gitFailure } from './git.ts';
import { displayPath, splitRecords, type RawPath } from './raw-path.ts';
import { gitDirOf } from './refs.ts';
import { objectStore, type Repository } from './repository.ts';

const TEXT_MERGE = 'git merge-file --marker-size=%L -L skein-ours -L skein-base -L skein-theirs %A %O %B';
/** How a conflict of a merge made here begins: git labels a side with the name that it was given. */
const OWN_MARKER = '^<{7,} ([0-9a-f]{40}|skein-ours)';

export interface Merge {
  /** With markers in the files that conflict. */
  tree: string;
  clean: boolean;
  conflicts: RawPath[];
}

/** `base` is a commit. The two sides are commits or trees. */
export interface Sides {
  base: string;
  ours: string;
  theirs: string;
}

/** Three-way merges in the object store. They follow the checkout's `.gitattributes`, and touch none of its files. */
export class Merger {
  readonly objects: Git;
  readonly #repository: Repository;
  readonly #children = new Map<string, Promise<string>>();
  #git: Promise<Git> | undefined;

  constructor(repository: Repository) {
    this.#repository = repository;
    this.objects = objectStore(repository);
  }

  async merge({ base, ours, theirs }: Sides): Promise<Merge> {
    const [git, ...sides] = await Promise.all([
      (this.#git ??= this.#open()),
      this.#childOf(base, ours),
      this.#childOf(base, theirs),
    ]);
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides];
    const output = await git.attempt(args);
    const [tree, ...conflicts] = splitRecords(output.stdout);
    if (!tree || (output.code !== 0 && output.code !== 1)) throw gitFailure(args, output);
    return { tree, clean: output.code === 0, conflicts: conflicts.filter(Boolean) };
  }

  /** Files in which `to` has markers of one of our merges that `from` has not. */
  async unresolved(from: string, to: string): Promise<string[]> {
    const args = ['diff-tree', '-r', '-z', '--no-renames', '--no-textconv', '--diff-filter=AM', `-G${OWN_MARKER}`];
    const records = await this.objects.records([...args, from, to]);
    const files: string[] = [];
    for (let at = 0; at < records.length; at += 2) {
      const content = await this.objects.line(['cat-file', 'blob', records[at]!.split(' ')[3]!]);
      if (new RegExp(OWN_MARKER, 'm').test(content)) files.push(displayPath(records[at + 1]!));
    }
    return files;
  }

  /** Before 2.40 git cannot be told the merge base, so each side is made a child of it. */
  #childOf(base: string, side: string): Promise<string> {
    const commit = { tree: `${side}^{tree}`, parents: [base], message: 'One side of a merge' };
    const child = this.#children.get(base + side) ?? commitAsSkein(this.objects, commit);
    this.#children.set(base + side, child);
    return child;
  }

  /** A merge driver may do anything, such as install packages in the checkout, and nobody has asked for this merge. */
  async #open(): Promise<Git> {
    const { root, commonDir } = this.#repository;
    const git = new Git({ cwd: root, gitDir: gitDirOf(root), indexFile: join(commonDir, 'skein', 'no-index') });
    const drivers = await git.find(['config', '-z', '--get-regexp', String.raw`^merge\..*\.driver$`]);
    const disarmed = (drivers?.toString().split('\0') ?? [])
      .filter((entry) => entry !== '' && !entry.endsWith('\ntrue'))
      .map((entry) => `${entry.split('\n', 1)[0]}=${TEXT_MERGE}`);
    return git.with({ settings: ['merge.renormalize=false', ...disarmed] });
  }
}

/** Where a file meets a folder, git moves the file to a name that ends in its side's label. */
export function conflictingFiles({ conflicts }: Pick<Merge, 'conflicts'>): string[] {
  return [...new Set(conflicts.map((path) => displayPath(path.replace(/~[0-9a-f]{40,64}(_\d+)?$/, ''))))];
}
