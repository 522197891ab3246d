import type { Item, Row } from '../../domain/transcript.ts';

/** A row as it is drawn: in one flat list, so that a busy subagent is virtualised too. */
export interface Line extends Omit<Row, 'children'> {
  depth: number;
  childCount: number;
  open: boolean;
}

/** A check's output matters while it runs and when it fails. Everything else is folded until asked for. */
function opensByItself({ item, live, undone }: Row): boolean {
  return !undone && item.type === 'call' && item.start?.type === 'check' && (live || item.result?.ok === false);
}

export function linesOf(rows: readonly Row[], toggled: ReadonlyMap<Item['key'], boolean>, depth = 0): Line[] {
  return rows.flatMap((row) => {
    const { item, live, undone, children } = row;
    const open = toggled.get(item.key) ?? opensByItself(row);
    const line: Line = { item, live, undone, depth, open, childCount: children.length };
    return open ? [line, ...linesOf(children, toggled, depth + 1)] : line;
  });
}
