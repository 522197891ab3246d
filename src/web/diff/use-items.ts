import { useEffect, useMemo, useState } from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import { createItemCache, type Item, type Spot } from './diff-items.ts';
import { foldReason, hasBody, hasLines, imageTypeOf } from './file-facts.ts';
import type { Marks, Note } from './marks.ts';
import type { DiffSource } from './source.ts';

/** Patches are parsed a batch at a time, so the first file does not wait for the last, and no frame for all. */
const FIRST_BATCH_CHARACTERS = 40_000;
const BATCH_CHARACTERS = 200_000;

export interface Items {
  files: readonly FileDiff[];
  items: readonly Item[];
  notesOf: (path: string) => readonly Note[];
  /** Makes sure that the file has an item, and folds or opens it if told to. */
  ready: (path: string, folded?: boolean) => Promise<void>;
}

export function useItems(listed: readonly FileDiff[], source: DiffSource, { notes, isDone, isOpening }: Marks): Items {
  const [itemOf] = useState(createItemCache);
  const [patches, setPatches] = useState<ReadonlyMap<string, FileDiff>>(new Map());
  // A choice lapses when the default changes under it, as it does when a file is marked as viewed.
  const [choices, setChoices] = useState<ReadonlyMap<string, { folded: boolean; whileDone: boolean }>>(new Map());
  const [count, setCount] = useState(0);

  const files = useMemo(
    () =>
      listed.map((file) => {
        const whole = patches.get(file.path);
        return whole && whole.before?.id === file.before?.id && whole.after?.id === file.after?.id ? whole : file;
      }),
    [listed, patches],
  );
  const arrived = useMemo(() => {
    const firstMissing = isOpening ? files.findIndex(({ patch }) => patch === null) : -1;
    return firstMissing === -1 ? files : files.slice(0, firstMissing);
  }, [files, isOpening]);
  const parsed = Math.min(Math.max(count, endOfBatch(arrived, 0, FIRST_BATCH_CHARACTERS)), arrived.length);
  useEffect(() => {
    if (parsed >= arrived.length) return undefined;
    const batch = (): void => setCount((now) => Math.max(now, endOfBatch(arrived, parsed, BATCH_CHARACTERS)));
    let timer: ReturnType<typeof setTimeout>;
    const frame = requestAnimationFrame(() => (timer = setTimeout(batch)));
    return () => (cancelAnimationFrame(frame), clearTimeout(timer));
  }, [arrived, parsed]);

  const byPath = useMemo(() => Map.groupBy(notes ?? [], ({ path }) => path), [notes]);
  const items = useMemo(
    () =>
      files.slice(0, parsed).map((file) => {
        const own = byPath.get(file.path) ?? [];
        const done = isDone?.(file) ?? false;
        const choice = choices.get(file.path);
        const wanted = choice?.whileDone === done ? choice.folded : done || (!own.length && foldReason(file) !== null);
        const isEmpty = (!hasBody(file) && own.length === 0) || (hasLines(file) && file.patch === null);
        return itemOf(file, wanted || isEmpty, spotsOf(file, own));
      }),
    [files, parsed, byPath, choices, isDone, itemOf],
  );

  async function ready(path: string, folded?: boolean): Promise<void> {
    const index = files.findIndex((file) => file.path === path);
    const file = files[index];
    if (!file) return;
    setCount((now) => Math.max(now, index + 1, endOfBatch(arrived, index, FIRST_BATCH_CHARACTERS)));
    if (folded === undefined) return;
    if (!folded && file.patch === null && hasLines(file)) {
      const whole = await source.readPatch(path);
      if (!whole?.patch) throw new Error(`${path} is too large to show`);
      setPatches((before) => new Map(before).set(path, whole));
    }
    setChoices((before) => new Map(before).set(path, { folded, whileDone: isDone?.(file) ?? false }));
  }
  return { files, items, ready, notesOf: (path) => byPath.get(path) ?? [] };
}

function endOfBatch(files: readonly FileDiff[], start: number, characters: number): number {
  let end = start;
  for (let left = characters; left > 0 && end < files.length; end++) left -= files[end]?.patch?.length ?? 0;
  return end;
}

/** A note goes to the top of a file that has no lines to show. */
export function spotOf(file: FileDiff, { side, line }: Spot): Spot {
  return hasLines(file) && line > 0 ? { side, line } : { side: file.after || !hasLines(file) ? 'new' : 'old', line: 0 };
}

function spotsOf(file: FileDiff, notes: readonly Note[]): Spot[] {
  const wanted: Spot[] = imageTypeOf(file) ? [{ side: 'new', line: 0 }, ...notes] : [...notes];
  const spots = wanted.map((spot) => spotOf(file, spot));
  return [...new Map(spots.map((spot) => [spot.side + spot.line, spot])).values()];
}
