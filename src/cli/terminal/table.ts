import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import { paint } from './output.ts';

const GAP = '  ';
const NARROWEST_FLEXIBLE_COLUMN = 24;

export interface Column<Row> {
  title: string;
  /** One line that is safe to print. */
  cell(row: Row): string;
  right?: true;
  /** Cut short when the table is too wide. */
  flexible?: true;
  /** Left out, from the right, when cutting is not enough. */
  optional?: true;
}

interface Measured<Row> extends Column<Row> {
  cells: string[];
  width: number;
}

/** Aligned lines, the titles first. Into a pipe nothing is cut. */
export function table<Row>(
  columns: readonly Column<NoInfer<Row>>[],
  rows: readonly Row[],
  width: number = process.stdout.isTTY ? process.stdout.columns : Infinity,
): string[] {
  const measured = columns.map((column) => {
    const cells = [paint('dim', column.title), ...rows.map((row) => column.cell(row))];
    return { ...column, cells, width: Math.max(...cells.map((cell) => stringWidth(cell))) };
  });
  const fitted = fit(
    measured.filter(({ optional, cells }) => !optional || cells.slice(1).some(Boolean)),
    width,
  );
  return Array.from({ length: rows.length + 1 }, (_, index) => {
    const line = fitted.map((column) => pad(column.cells[index] ?? '', column)).join(GAP);
    return cut(line.trimEnd(), width);
  });
}

export function cut(line: string, width: number): string {
  return stringWidth(line) > width ? cliTruncate(line, width) : line;
}

function fit<Row>(columns: Measured<Row>[], width: number): Measured<Row>[] {
  let excess = columns.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length) - width;
  const spare = (column: Measured<Row>) =>
    column.flexible ? Math.max(0, column.width - NARROWEST_FLEXIBLE_COLUMN) : 0;
  const lastOptional = columns.findLastIndex((column) => column.optional);
  if (lastOptional >= 0 && excess > columns.reduce((sum, column) => sum + spare(column), 0)) {
    return fit(columns.toSpliced(lastOptional, 1), width);
  }
  return columns
    .toReversed()
    .map((column) => {
      const given = Math.min(Math.max(0, excess), spare(column));
      excess -= given;
      return { ...column, width: column.width - given };
    })
    .toReversed();
}

function pad(cell: string, { width, right }: { width: number; right?: true }): string {
  const text = cut(cell, width);
  const space = ' '.repeat(Math.max(0, width - stringWidth(text)));
  return right ? space + text : text + space;
}
