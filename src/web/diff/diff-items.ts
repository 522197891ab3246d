import { processFile, type CodeViewDiffItem, type FileDiffMetadata } from '@pierre/diffs';
import type { FileDiff } from '../../domain/diff.ts';
import { languageOf } from './highlighting.ts';

/** Highlighting runs on the page's own thread, so a longer patch goes without it. */
const MAX_HIGHLIGHTED_CHARACTERS = 60_000;
const FOLDED_ABOVE_LINES = 1000;
const CHANGE_TYPES = { added: 'new', modified: 'change', deleted: 'deleted', renamed: 'rename-changed' } as const;

export function hasLines({ binary, additions, deletions }: FileDiff): boolean {
  return !binary && additions + deletions > 0;
}

export function startsFolded({ patch, status, additions, deletions }: FileDiff): boolean {
  return patch === null || status === 'deleted' || additions + deletions > FOLDED_ABOVE_LINES;
}

function parse({ path, status, patch }: FileDiff, folded: boolean): FileDiffMetadata {
  const parsed = folded || patch === null ? undefined : processFile(patch, { isGitDiff: true });
  if (parsed && patch)
    return { ...parsed, lang: patch.length > MAX_HIGHLIGHTED_CHARACTERS ? 'text' : languageOf(path) };
  return {
    name: path,
    type: CHANGE_TYPES[status],
    lang: 'text',
    isPartial: true,
    hunks: [],
    additionLines: [],
    deletionLines: [],
    splitLineCount: 0,
    unifiedLineCount: 0,
    additionCharacterCount: 0,
    deletionCharacterCount: 0,
  };
}

/** Makes the viewer's items. A file that has not changed keeps its item, so a refresh redraws only the others. */
export function createItemCache(): (file: FileDiff, folded: boolean) => CodeViewDiffItem {
  const cache = new Map<string, { patch: string | null; item: CodeViewDiffItem }>();
  return (file, folded) => {
    const known = cache.get(file.path);
    if (known?.patch === file.patch && known.item.collapsed === folded) return known.item;
    const version = (known?.item.version ?? 0) + 1;
    const item: CodeViewDiffItem = {
      id: file.path,
      type: 'diff',
      fileDiff: parse(file, folded),
      collapsed: folded,
      version,
    };
    cache.set(file.path, { patch: file.patch, item });
    return item;
  };
}
