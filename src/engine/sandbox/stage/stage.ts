import { copyFileSync, existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Git } from '../../../git/git.ts';
import { look } from '../../../git/plain-file.ts';
import { displayPath, joinRecords, onDisk, type RawPath } from '../../../git/raw-path.ts';
import { objectStore, type Repository } from '../../../git/repository.ts';
import { listTree, SUBMODULE_MODE } from '../../../git/trees.ts';
import { readJsonFile, writeJsonFile } from '../../../store/json-file.ts';
import type { Environment } from '../../../system/child.ts';
import { blockingParent, makeParents, makePrivateFolder, removeTree } from '../../workspace/folders.ts';
import type { StagedCopy } from '../enclosure.ts';
import { furnish, type Fetching } from './dependencies.ts';
import { fingerprint, isRegular, isSecret, NOT_SOURCE } from './files.ts';
import { publish, type Publication } from './publish.ts';

const STAGE_FORMAT = 1;

/** Written last, so a stage without it was never used. */
const Manifest = z.object({
  format: z.literal(STAGE_FORMAT),
  owner: z.string(),
  files: z.array(z.tuple([z.string(), z.string()])),
});

/** The stand-in holds nothing of the user's git config, so it runs none of their filters. */
const PLAIN_GIT = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const COMMIT_AS = ['user.name=Skein', 'user.email=skein@localhost'];

export interface StageOrder extends Fetching<Stage> {
  /** The stages of one id always lie at one path, since an agent's session is tied to its folder. */
  id: string;
  original: string;
  history: { repository: Repository; head: string } | null;
  /** Who works in it. A stage is taken up again only by its owner, and only with `resume`. */
  owner: string;
  resume: boolean;
}

/** A copy of a folder's source files, without secrets or history, whose changes can be published back. */
export class Stage implements StagedCopy {
  readonly path: string;
  readonly cacheFolder: string;
  isFurnished = false;
  /** The fingerprint of each file as it was copied. */
  readonly files = new Map<RawPath, string>();
  readonly #order: StageOrder;
  readonly #root: string;
  readonly #manifest: string;
  readonly #git: Git;

  private constructor(order: StageOrder) {
    this.#order = order;
    this.#root = join(order.scratchFolder, '.state', order.id, 'stage');
    this.#manifest = join(this.#root, 'stage.json');
    this.path = join(this.#root, 'files');
    this.cacheFolder = join(this.#root, 'cache');
    this.#git = new Git({ cwd: this.path, gitDir: join(this.path, '.git'), signal: order.signal });
  }

  /** Tells each tool to make do with what was fetched. */
  get variables(): Environment {
    if (!this.isFurnished) return {};
    const wheels = join(this.cacheFolder, 'xdg/wheels');
    return {
      npm_config_offline: 'true',
      CARGO_NET_OFFLINE: 'true',
      GOPROXY: 'off',
      PIP_NO_INDEX: '1',
      PIP_FIND_LINKS: wheels,
    };
  }

  static async open(order: StageOrder): Promise<Stage> {
    const stage = new Stage(order);
    const read = readJsonFile(stage.#manifest, Manifest, STAGE_FORMAT);
    if (read.state === 'ok' && order.resume && read.value.owner === order.owner) {
      for (const [path, print] of read.value.files) stage.files.set(path, print);
    } else {
      await (existsSync(stage.#manifest) ? stage.keep() : stage.discard());
      await stage.#fill();
      await furnish(stage, order);
      writeJsonFile(stage.#manifest, { format: STAGE_FORMAT, owner: order.owner, files: [...stage.files] });
    }
    stage.isFurnished = true;
    return stage;
  }

  /** Call it only when no process is left in the stage. */
  async publish(mayWrite: (path: string) => boolean): Promise<Publication> {
    const present = await this.#list(this.path, { withNested: false });
    return publish({ stage: this.path, original: this.#order.original, before: this.files, present, mayWrite });
  }

  /** Moves the files out of the next stage's way, and returns where they are. */
  async keep(): Promise<string> {
    const kept = join(this.#root, '../kept-stages', new Date().toISOString().replaceAll(':', '-'));
    makePrivateFolder(dirname(kept));
    if (existsSync(this.path)) renameSync(this.path, kept);
    await this.discard();
    return kept;
  }

  async discard(): Promise<void> {
    await removeTree(this.#manifest);
    await removeTree(this.#root);
  }

  async #fill(): Promise<void> {
    const { original, signal } = this.#order;
    for (const folder of [this.path, this.cacheFolder]) makePrivateFolder(folder);
    await this.#makeGit();
    for (const path of await this.#list(original, { withNested: true })) {
      signal.throwIfAborted();
      if (isSecret(original, path) || !look(onDisk(original, path)) || !makeParents(this.path, path)) continue;
      const print = await fingerprint(original, path, onDisk(this.path, path));
      if (print?.startsWith('link ')) symlinkSync(Buffer.from(print.slice(5), 'latin1'), onDisk(this.path, path));
      else if (!isRegular(print)) continue;
      this.files.set(path, print ?? '');
    }
    await this.#git.with({ environment: PLAIN_GIT }).attempt(['update-index', '-q', '--refresh']);
  }

  /** One commit with no parent: HEAD, less its secrets. It is enough for `git status` and `git diff`. */
  async #makeGit(): Promise<void> {
    const { history, original, signal } = this.#order;
    const gitDir = join(this.path, '.git');
    const format = `--object-format=${history?.head.length === 64 ? 'sha256' : 'sha1'}`;
    await new Git({ cwd: this.path, environment: PLAIN_GIT, signal }).run([
      'init',
      '-q',
      '--template=',
      '-b',
      'stage',
      format,
    ]);
    if (history === null) return;
    const { commonDir } = history.repository;
    mkdirSync(join(gitDir, 'info'));
    if (existsSync(join(commonDir, 'info/exclude')))
      copyFileSync(join(commonDir, 'info/exclude'), join(gitDir, 'info/exclude'));

    const environment = { ...PLAIN_GIT, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(commonDir, 'objects')) };
    const git = this.#git.with({ environment, settings: COMMIT_AS });
    const entries = [...(await listTree(objectStore(history.repository), history.head))]
      .filter(([path, { mode }]) => mode !== SUBMODULE_MODE && !NOT_SOURCE.test(path) && !isSecret(original, path))
      .map(([path, { mode, id }]) => `${mode} ${id}\t${path}`);
    await git.run(['update-index', '-z', '--index-info'], joinRecords(entries));
    const commit = await git.line(['commit-tree', '-m', 'Stage', await git.line(['write-tree', '--missing-ok'])]);
    const pack = [
      'pack-objects',
      '-q',
      '--revs',
      '--window=0',
      '--missing=allow-any',
      join(gitDir, 'objects/pack/pack'),
    ];
    await git.run(pack, `${commit}\n`);
    await git.run(['update-ref', 'HEAD', commit]);
  }

  /** The files that are tracked or not ignored. Git runs with the stand-in, which no command could write to. */
  async #list(root: string, { withNested }: { withNested: boolean }): Promise<RawPath[]> {
    const listed = await this.#git
      .with({ cwd: root })
      .records(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
    const paths = new Set<RawPath>();
    for (const path of listed.filter((each) => !NOT_SOURCE.test(each))) {
      if (!path.endsWith('/')) paths.add(path);
      else if (!withNested) paths.add(path.slice(0, -1));
      else if (blockingParent(root, path) === undefined) {
        for (const inner of await this.#list(join(root, displayPath(path)), { withNested })) paths.add(path + inner);
      }
    }
    return [...paths];
  }
}
