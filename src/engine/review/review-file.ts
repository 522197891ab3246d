import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { SkeinError } from '../../domain/errors.ts';
import { Opinion, Reviewed, StoredComment, Viewed } from '../../domain/review.ts';
import { readJsonFile, syncToDisk, writeJsonFile } from '../../store/json-file.ts';
import type { TaskFolder } from '../../store/task-folder.ts';

const REVIEW_FORMAT = 1;
const MAX_COMMENTS = 500;
const MAX_VIEWED = 20_000;

const StoredReview = z.object({
  format: z.literal(REVIEW_FORMAT),
  comments: z.array(StoredComment),
  opinions: z.array(Opinion),
  viewed: z.array(Viewed),
  reviewed: Reviewed.nullable(),
});
export type StoredReview = z.infer<typeof StoredReview>;

type Edit = (review: StoredReview) => Partial<StoredReview>;

/** A task's `review.json`. Each change reads and writes it in one go, so two cannot cross. */
export class ReviewFile {
  readonly #folder: string;
  readonly #file: string;

  constructor({ path }: TaskFolder) {
    this.#folder = path;
    this.#file = join(path, 'review.json');
  }

  read(): StoredReview {
    const read = readJsonFile(this.#file, StoredReview, REVIEW_FORMAT);
    if (read.state === 'ok') return read.value;
    if (read.state === 'missing')
      return { format: REVIEW_FORMAT, comments: [], opinions: [], viewed: [], reviewed: null };
    throw new SkeinError('conflict', `${this.#file} is damaged (${read.cause}). Mend it, or move it away.`);
  }

  change(edit: Edit): void {
    const before = this.read();
    const after = { ...before, ...edit(before) };
    if (after.comments.length > Math.max(MAX_COMMENTS, before.comments.length)) {
      throw new SkeinError('too_large', `A task holds at most ${MAX_COMMENTS} comments. Delete some first.`);
    }
    writeJsonFile(this.#file, { ...after, viewed: after.viewed.slice(-MAX_VIEWED) });
  }

  /** For what a user asks, which is on disk before they are told. */
  async save(edit: Edit): Promise<void> {
    this.change(edit);
    await syncToDisk([this.#file, this.#folder]);
  }
}

export function newComment(fields: Pick<StoredComment, 'text' | 'anchor' | 'finding'>): StoredComment {
  return { id: randomBytes(4).toString('hex'), sent: false, createdAt: new Date().toISOString(), ...fields };
}
