/** Lines of one file, counted from 1, with both ends included. */
export interface Lines {
  start: number;
  end: number;
}

/** With a `count` of 0, `start` is the line that follows the gap. */
export interface Stretch {
  start: number;
  count: number;
}

export interface Hunk {
  before: Stretch;
  after: Stretch;
}

// Not the `m` flag, under which a carriage return inside a line of the file would start a line.
const HEADER = /\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g;

export function hunksOf(patch: string): Hunk[] {
  return [...patch.matchAll(HEADER)].map(([, oldStart, oldCount, newStart, newCount]) => ({
    before: stretchOf(oldStart, oldCount),
    after: stretchOf(newStart, newCount),
  }));
}

function stretchOf(start = '', count = '1'): Stretch {
  return { start: Number(start) + (count === '0' ? 1 : 0), count: Number(count) };
}

export function holds({ start, count }: Stretch, line: number): boolean {
  return line >= start && line < start + Math.max(count, 1);
}

/** Each line keeps its line feed, so joining them gives the text back. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The new text, with one hunk of the diff between the two taken back. */
export function withoutHunk(texts: { before: string; after: string }, { before, after }: Hunk): string {
  const [old, current] = [splitLines(texts.before), splitLines(texts.after)];
  return [
    current.slice(0, after.start - 1),
    old.slice(before.start - 1, before.start - 1 + before.count),
    current.slice(after.start - 1 + after.count),
  ]
    .flat()
    .join('');
}

/**
 * Where lines are after `hunks`, which have no context. Lines that were replaced lead to their replacement, and lines
 * that were removed to the one above them, or to 0 at the top.
 */
export function followLines({ start, end }: Lines, hunks: readonly Hunk[]): Lines & { changed: boolean } {
  const follow = (line: number, edge: 'start' | 'end'): number => {
    const hunk = hunks.findLast(({ before }) => before.start <= line);
    if (hunk === undefined) return line;
    const past = line - hunk.before.start - hunk.before.count;
    const next = hunk.after.start + hunk.after.count;
    if (past >= 0) return next + past;
    return edge === 'start' ? hunk.after.start : next - 1;
  };
  const changed = hunks.some(({ before }) => before.start <= end && before.start + before.count > start);
  const last = follow(end, 'end');
  return { start: Math.min(follow(start, 'start'), last), end: last, changed };
}

export function describeLines({ start, end }: Lines): string {
  return start === end ? `${start}` : `${start}-${end}`;
}
