/** No credential is longer. */
export const LONGEST_SECRET = 4096;

/** The start of `text`. It ends between words, since half of a credential would not be recognised and masked. */
export function startOf(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const gap = Math.max(...[' ', '"', '\n'].map((mark) => text.lastIndexOf(mark, limit)));
  return text.slice(0, gap > Math.max(0, limit - LONGEST_SECRET) ? gap : limit).toWellFormed();
}

export function capped(text: string, limit: number): string {
  const start = startOf(text, limit);
  return start === text ? text : `${start}\n[${text.length - start.length} more characters are left out]`;
}

/** The first `limit` lines, and whether there are more. */
export function listed(lines: readonly string[], limit: number, none: string): string {
  return (
    [...lines.slice(0, limit), ...(lines.length > limit ? [`[Only the first ${limit} are shown]`] : [])].join('\n') ||
    none
  );
}

export function fields(values: Record<string, string | number | boolean | undefined>): string {
  return Object.entries(values)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`))
    .join('\n');
}
