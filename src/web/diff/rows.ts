import type { FileDiffMetadata, SelectedLineRange, SelectionSide } from '@pierre/diffs';
import type { Lines } from '../../domain/hunks.ts';
import type { Side } from '../../domain/review.ts';

/** A line of a hunk. Context has both numbers. */
export interface Row {
  old?: number;
  new?: number;
  /** Whether it is the first changed line of its hunk. */
  opensHunk: boolean;
}

export interface Point {
  line: number;
  side: SelectionSide;
}

/** In the order of the unified view. */
export function rowsOf({ hunks }: FileDiffMetadata): Row[] {
  return hunks.flatMap(({ deletionStart, additionStart, hunkContent }) => {
    let [before, after] = [deletionStart, additionStart];
    const rows = hunkContent.flatMap((part): Array<Omit<Row, 'opensHunk'>> => {
      if (part.type === 'context') return Array.from({ length: part.lines }, () => ({ old: before++, new: after++ }));
      return [
        ...Array.from({ length: part.deletions }, () => ({ old: before++ })),
        ...Array.from({ length: part.additions }, () => ({ new: after++ })),
      ];
    });
    const firstChange = rows.findIndex((row) => row.old === undefined || row.new === undefined);
    return rows.map((row, at) => ({ ...row, opensHunk: at === firstChange }));
  });
}

export function pointOf(row: Row): Point {
  return row.new === undefined ? { line: row.old ?? 0, side: 'deletions' } : { line: row.new, side: 'additions' };
}

export function endsOf({ start, end, side = 'additions', endSide = side }: SelectedLineRange): [Point, Point] {
  return [
    { line: start, side },
    { line: end, side: endSide },
  ];
}

/** A line of expanded context lies halfway between two rows. */
export function positionOf(rows: readonly Row[], { line, side }: Point): number {
  const own = side === 'deletions' ? 'old' : 'new';
  const at = rows.findIndex((row) => (row[own] ?? 0) >= line);
  if (at === -1) return rows.length - 0.5;
  return rows[at]?.[own] === line ? at : at - 0.5;
}

/** A selection that takes in both sides stands for its new lines. */
export function linesOf(rows: readonly Row[], range: SelectedLineRange): Lines & { side: Side } {
  const [a, b] = endsOf(range);
  const spanning = (side: Side, lines: number[]) => ({
    side,
    start: lines.reduce((least, line) => Math.min(least, line)),
    end: lines.reduce((most, line) => Math.max(most, line)),
  });
  if (a.side === b.side) return spanning(a.side === 'deletions' ? 'old' : 'new', [a.line, b.line]);
  const { start, end } = spanning('new', [positionOf(rows, a), positionOf(rows, b)]);
  const between = rows.slice(Math.ceil(start), Math.floor(end) + 1).flatMap((row) => row.new ?? []);
  return spanning('new', [(a.side === 'additions' ? a : b).line, ...between]);
}
