/**
 * The first `most` places of `wanted` in `text`, overlapping ones included, by Knuth, Morris and Pratt. On repetitive
 * text, `indexOf` takes the product of both lengths, which would stop the engine for half a minute.
 */
export function occurrences(text: string, wanted: string, most: number): number[] {
  // For each prefix of `wanted`, the length of the longest shorter one that it ends with.
  const fallback = new Int32Array(wanted.length + 1);
  function extend(matched: number, code: number): number {
    let length = matched;
    while (length > 0 && wanted.charCodeAt(length) !== code) length = fallback[length] ?? 0;
    return wanted.charCodeAt(length) === code ? length + 1 : 0;
  }
  for (let at = 1; at < wanted.length; at++) fallback[at + 1] = extend(fallback[at] ?? 0, wanted.charCodeAt(at));

  const starts: number[] = [];
  for (let at = 0, matched = 0; at < text.length && starts.length < most; at++) {
    matched = extend(matched, text.charCodeAt(at));
    if (matched === wanted.length) starts.push(at + 1 - matched);
  }
  return starts;
}
