import type { CodeViewLineSelection } from '@pierre/diffs';
import { useKey } from '../ui/use-key.ts';
import type { Item } from './diff-items.ts';
import { endsOf, pointOf, positionOf, rowsOf, type Point, type Row } from './rows.ts';

interface Cursor {
  items: readonly Item[];
  /** Where it starts from while nothing is selected. */
  current: string | undefined;
  selection: CodeViewLineSelection | null;
  onMove: (selection: CodeViewLineSelection | null, align: 'nearest' | 'center') => void;
}

/** Moves the selection by lines and by hunks, through every file that is open. */
export function useCursor({ items, current, selection, onMove }: Cursor): void {
  function find(step: 1 | -1, isWanted: (row: Row) => boolean): { id: string; point: Point } | undefined {
    const first = items.findIndex(({ id }) => id === (selection?.id ?? current));
    for (let at = Math.max(first, 0), item = items[at]; item; item = items[(at += step)]) {
      const rows = rowsOf(item.fileDiff);
      const from = at === first && selection ? positionOf(rows, endsOf(selection.range)[1]) : -step * Infinity;
      const isNext = (row: Row, index: number): boolean => (index - from) * step > 0 && isWanted(row);
      const row = step === 1 ? rows.find(isNext) : rows.findLast(isNext);
      if (row) return { id: item.id, point: pointOf(row) };
    }
    return undefined;
  }

  function move(step: 1 | -1, by: 'line' | 'hunk', extend = false): void {
    const found = find(step, (row) => by === 'line' || row.opensHunk);
    if (!found || (extend && selection && selection.id !== found.id)) return;
    const { id, point } = found;
    const start = extend && selection ? endsOf(selection.range)[0] : point;
    const range = { start: start.line, side: start.side, end: point.line, endSide: point.side };
    onMove({ id, range }, by === 'hunk' ? 'center' : 'nearest');
  }

  useKey('ArrowDown', ({ shiftKey }) => move(1, 'line', shiftKey));
  useKey('ArrowUp', ({ shiftKey }) => move(-1, 'line', shiftKey));
  useKey(']', () => move(1, 'hunk'));
  useKey('[', () => move(-1, 'hunk'));
  useKey(selection ? 'Escape' : undefined, () => onMove(null, 'nearest'));
}
