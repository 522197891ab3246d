import { relative, resolve } from 'node:path';
import type { Anchor } from '../../domain/review.ts';
import type { Verdict } from '../../domain/verdict.ts';
import type { RunContext } from '../run/run-context.ts';
import { newComment, ReviewFile } from './review-file.ts';

/** Turns the running step's findings into comments, in place of those of its earlier verdict that were not sent. */
export function keepFindings({ task, folder, files, recorder }: RunContext, given: Omit<Verdict, 'role'>): void {
  const { steps, turn, tree } = task();
  const step = turn && steps[turn.step];
  if (!step) return;
  const root = files.workspace.path;
  const comments = given.findings.map(({ severity, title, body, file, line = 0 }) => {
    const lines = { start: Math.max(line, 0), end: Math.max(line, 0) };
    const path = file && !file.includes('\0') && recorder.scrub(relative(root, resolve(root, file)));
    const anchor: Anchor | null = path && tree ? { tree, side: 'new', path, ...lines } : null;
    const text = recorder.scrub([title, body].filter(Boolean).join('\n\n'));
    return newComment({ text, anchor, finding: { step: step.id, reviewer: step.name, severity } });
  });
  const opinion = { step: step.id, verdict: given.verdict, summary: recorder.scrub(given.summary) };
  new ReviewFile(folder).change((review) => ({
    comments: [...review.comments.filter(({ finding, sent }) => sent || finding?.step !== step.id), ...comments],
    opinions: [...review.opinions.filter((other) => other.step !== step.id), opinion],
  }));
}
