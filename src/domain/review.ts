import { z } from 'zod';
import { DiffRange, ObjectId } from './diff.ts';
import { Severity } from './verdict.ts';

const MAX_COMMENT_CHARACTERS = 10_000;

export const CommentText = z.string().trim().min(1, 'cannot be empty').max(MAX_COMMENT_CHARACTERS);
export const Side = z.enum(['old', 'new']);
export type Side = z.infer<typeof Side>;

const Place = z.object({ path: z.string(), start: z.int(), end: z.int() });

/** Lines of a file as it was in one tree. That never changes, so where they are now can always be worked out. */
export const Anchor = Place.extend({ tree: ObjectId, side: Side });
export type Anchor = z.infer<typeof Anchor>;

export const StoredComment = z.object({
  id: z.string(),
  text: z.string(),
  sent: z.boolean().describe("Whether the task's agent has been given it"),
  finding: z
    .object({ step: z.string(), reviewer: z.string(), severity: Severity })
    .nullable()
    .describe("null for a comment of the user's"),
  anchor: Anchor.nullable().describe('null for a finding that names no file; line 0 stands for the whole file'),
  createdAt: z.iso.datetime(),
});
export type StoredComment = z.infer<typeof StoredComment>;

export const Comment = StoredComment.extend({
  place: Place.nullable().describe('Where it is on its side of this diff; null when its file is not there'),
  outdated: z.boolean().describe('Whether its lines have changed since it was written'),
  quote: z.string().nullable().describe('Its lines as they were, if they have changed'),
});
export type Comment = z.infer<typeof Comment>;

export const Opinion = z.object({ step: z.string(), verdict: z.string(), summary: z.string() });
export type Opinion = z.infer<typeof Opinion>;

export const Viewed = z.object({ path: z.string(), blob: z.string().nullable() });
export const Reviewed = z.object({ range: DiffRange, at: z.iso.datetime() });

export const Review = z.object({
  range: DiffRange.nullable().describe('Of the changes that were asked for; null while there are no files'),
  whole: DiffRange.nullable().describe("Of all the task's changes"),
  comments: z.array(Comment),
  opinions: z.array(Opinion).describe('The latest verdict of each reviewing step'),
  viewed: z.array(Viewed).describe('Each file that was marked, with the content that it had then'),
  reviewed: Reviewed.nullable().describe('The changes as they were at the last review'),
});
export type Review = z.infer<typeof Review>;

/** Which of a task's changes to look at; by default all. */
export const Scope = z.object({
  sinceReview: z.boolean().optional().describe('Only what has changed since your last review'),
  commit: z.string().min(1).optional().describe('Only what this commit changed'),
});
export type Scope = z.infer<typeof Scope>;

export const TaskCommit = z.object({
  id: z.string(),
  parent: z.string().describe('Its first'),
  subject: z.string(),
  author: z.string(),
  at: z.iso.datetime(),
});
export type TaskCommit = z.infer<typeof TaskCommit>;
