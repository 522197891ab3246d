import type { DiffRange } from '../../domain/diff.ts';
import { hasCode } from '../../domain/errors.ts';
import { followLines, splitLines, type Hunk } from '../../domain/hunks.ts';
import type { Anchor, Comment, StoredComment } from '../../domain/review.ts';
import { compareBlobs, decodeText, readFileIn } from '../../git/blobs.ts';
import type { Git } from '../../git/git.ts';
import { displayPath } from '../../git/raw-path.ts';
import { listFilePairs, type FilePair } from '../../git/tree-diff.ts';
import { SUBMODULE_MODE } from '../../git/trees.ts';

const MAX_QUOTED_LINES = 12;
const MAX_QUOTED_LINE_CHARACTERS = 300;

/** Works out where comments are in one diff. Each pair of trees or blobs is compared once. */
export class Placing {
  readonly #git: Git;
  readonly #range: DiffRange;
  readonly #pairs = new Map<string, Promise<FilePair[]>>();
  readonly #hunks = new Map<string, Promise<Hunk[]>>();
  readonly #lines = new Map<string, Promise<string[] | null>>();

  constructor(git: Git, range: DiffRange) {
    this.#git = git;
    this.#range = range;
  }

  /** One after another, so that hundreds of comments do not start as many processes at once. */
  async placeAll(comments: readonly StoredComment[], quoting: 'outdated' | 'all'): Promise<Comment[]> {
    const placed: Comment[] = [];
    for (const comment of comments) {
      const { anchor } = comment;
      const real = anchor && comment.finding ? await this.#verified(anchor) : anchor;
      const where = real ? await this.#follow(real) : { place: null, outdated: false };
      const quote = anchor && (where.outdated || quoting === 'all') ? await this.#quote(anchor) : null;
      placed.push({ ...comment, ...where, quote });
    }
    return placed;
  }

  /** null if the tree has no such file, or it is too large to read. */
  linesOf({ tree, path }: Pick<Anchor, 'tree' | 'path'>): Promise<string[] | null> {
    return once(this.#lines, `${tree}:${path}`, () =>
      readFileIn(this.#git, tree, path).then(
        (content) => splitLines(decodeText(content)),
        (error: unknown) => (hasCode(error, 'not_found', 'too_large') ? null : Promise.reject(error)),
      ),
    );
  }

  /** An agent may name a file that does not exist, or a line past its end, which then stands for the whole file. */
  async #verified(anchor: Anchor): Promise<Anchor | null> {
    const lines = await this.linesOf(anchor);
    return lines && (anchor.end > lines.length ? { ...anchor, start: 0, end: 0 } : anchor);
  }

  async #follow({ tree, side, path, start, end }: Anchor): Promise<Pick<Comment, 'place' | 'outdated'>> {
    const to = side === 'new' ? this.#range.to : this.#range.from;
    const pairs = await once(this.#pairs, `${tree} ${to}`, () => listFilePairs(this.#git, { from: tree, to }));
    const pair = pairs.find(({ oldPath, before }) => before !== null && displayPath(oldPath) === path);
    if (!pair?.before) return { place: { path, start, end }, outdated: false };
    const { before, after } = pair;
    if (!after || [before.mode, after.mode].includes(SUBMODULE_MODE)) return { place: null, outdated: true };
    const hunks = await once(this.#hunks, before.id + after.id, () => compareBlobs(this.#git, before.id, after.id));
    const { changed, ...lines } = followLines({ start, end }, hunks);
    return { place: { path: displayPath(pair.path), ...lines }, outdated: changed };
  }

  async #quote(anchor: Anchor): Promise<string | null> {
    const lines = anchor.start === 0 ? [] : ((await this.linesOf(anchor))?.slice(anchor.start - 1, anchor.end) ?? []);
    const shown = lines.slice(0, MAX_QUOTED_LINES).map((line) => line.slice(0, MAX_QUOTED_LINE_CHARACTERS).trimEnd());
    return lines.length === 0 ? null : [...shown, ...(lines.length > shown.length ? ['…'] : [])].join('\n');
  }
}

function once<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
