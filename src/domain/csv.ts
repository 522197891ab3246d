type Cell = string | number | null;

/** What a spreadsheet would run as a formula, or turn into a number or a truth value, quoted or not. */
const NOT_TAKEN_AS_TEXT = /^\s*[=+\-@＝＋－＠]|^[\d\s.,:/e%-]+$|^(?:true|false)$/i;
const DAY = /^\d{4}-\d\d-\d\d$/;

function fieldOf(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null ? '' : String(cell);
  const text = cell.replaceAll(/\p{Cc}/gu, ' ');
  return `"${NOT_TAKEN_AS_TEXT.test(text) && !DAY.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

/** RFC 4180, with one line to a row. null is an empty cell. */
export function csvOf(rows: ReadonlyArray<readonly Cell[]>): string {
  return rows.map((row) => `${row.map(fieldOf).join(',')}\r\n`).join('');
}
