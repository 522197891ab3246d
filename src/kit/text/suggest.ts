import { distance } from 'fastest-levenshtein';

const simplified = (word: string): string => word.toLowerCase().replaceAll(/[-_\s]/g, '');

function withNeighboursSwapped(word: string): string[] {
  return Array.from(word.slice(1), (next, at) => word.slice(0, at) + next + word.charAt(at) + word.slice(at + 2));
}

/** The candidate that `word` is a likely misspelling of. Letter case and separators count for nothing. */
export function nearMiss<Name extends string>(word: string, candidates: readonly Name[]): Name | undefined {
  const typed = simplified(word);
  let best: { name: Name; edits: number } | undefined;
  for (const name of candidates) {
    const meant = simplified(name);
    const edits = withNeighboursSwapped(meant).includes(typed) ? 1 : distance(typed, meant);
    const allowed = meant.length < 8 ? 1 : 2;
    if (edits <= allowed && (!best || edits < best.edits)) best = { name, edits };
  }
  return best?.name;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const typed = simplified(word);
  const meant =
    nearMiss(word, candidates) ?? candidates.find((name) => typed.length > 3 && simplified(name).includes(typed));
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}

const MAX_QUOTED_CHARACTERS = 60;

/** A user's value, short enough for a message. */
export function quoted(value: unknown): string {
  // A YAML alias can make a value hold itself, which JSON cannot say.
  const seen = new Set<unknown>();
  const once = (_: string, part: unknown): unknown => {
    if (typeof part === 'object' && part !== null && seen.has(part)) return '…';
    seen.add(part);
    return part;
  };
  const text = JSON.stringify(value, once) ?? 'nothing';
  return text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}…` : text;
}
