import type { CodeView, FileDiff as Drawn } from '@pierre/diffs';
import type { Item, Spot } from './diff-items.ts';
import { eachFrameUntil } from './each-frame.ts';
import type { Point } from './rows.ts';

function isHidden(drawn: Drawn<Spot>, { fileDiff }: Item, { line, side }: Point): boolean {
  if (!fileDiff.isPartial) return drawn.isLineInCollapsedContext(line, side);
  return !fileDiff.hunks.some((hunk) => {
    const start = side === 'additions' ? hunk.additionStart : hunk.deletionStart;
    return line >= start && line < start + (side === 'additions' ? hunk.additionCount : hunk.deletionCount);
  });
}

const asked = new WeakSet<Item['fileDiff']>();

/** A note on a line between the hunks opens the context around it. */
export function revealNotes(drawn: Drawn<Spot>, item: Item): void {
  const { annotations = [], fileDiff, collapsed } = item;
  const hidden = annotations.filter(({ lineNumber: line, side }) => line > 0 && isHidden(drawn, item, { line, side }));
  if (collapsed || hidden.length === 0) return;
  if (!fileDiff.isPartial) return void hidden.some(({ lineNumber, side }) => drawn.revealLine(lineNumber, side));
  if (asked.has(fileDiff)) return;
  asked.add(fileDiff);
  // Expanding by nothing makes it load the files, after which it draws again.
  drawn.expandHunk(0, 'up', 0);
}

/** Scrolls to the file, and to the line as soon as that shows, which between hunks takes a read of the file. */
export function scrollToLine(viewer: CodeView<Spot>, id: string, point: Point): void {
  const find = () => viewer.getRenderedItems().find((each) => each.id === id);
  if (!find()) viewer.scrollTo({ type: 'item', id, align: 'start' });
  eachFrameUntil('scroll', () => {
    const drawn = find();
    if (drawn?.type !== 'diff' || isHidden(drawn.instance, drawn.item, point)) return false;
    viewer.scrollTo({ type: 'line', id, lineNumber: point.line, side: point.side, align: 'center' });
    return true;
  });
}
