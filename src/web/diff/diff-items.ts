import { processFile, type CodeViewDiffItem, type FileDiffMetadata, type SelectionSide } from '@pierre/diffs';
import type { FileDiff } from '../../domain/diff.ts';
import type { Side } from '../../domain/review.ts';
import { hasLines, isUnchanged } from './file-facts.ts';
import { languageOf } from './highlighting.ts';

const CHANGE_TYPES = { added: 'new', modified: 'change', deleted: 'deleted', renamed: 'rename-changed' } as const;
const CONTEXT_LINES = 3;
const PLAIN_HEADER = 'diff --git a/file b/file\n--- a/file\n+++ b/file\n';

export const SIDES: Record<Side, SelectionSide> = { old: 'deletions', new: 'additions' };

export interface Spot {
  side: Side;
  /** 0 is above the file's first line. */
  line: number;
}

export type Item = CodeViewDiffItem<Spot>;

/** Git's own header is left out, so no name can confuse the parser. A change of type becomes one hunk. */
function hunkText({ patch, additions, deletions }: FileDiff): string {
  const sections = (patch ?? '').split('\ndiff --git ').map((section) => section.slice(section.indexOf('\n@@ ') + 1));
  if (sections.length === 1) return sections.join('');
  const bodies = sections.filter((text) => text.startsWith('@@ ')).map((text) => text.slice(text.indexOf('\n') + 1));
  return `@@ -${Math.min(deletions, 1)},${deletions} +${Math.min(additions, 1)},${additions} @@\n${bodies.join('\n')}`;
}

/** Then there is no more context to offer. */
function holdsWholeFile(file: FileDiff, { hunks: [hunk, another] }: FileDiffMetadata): boolean {
  const last = hunk?.hunkContent.at(-1);
  const reachesEnd = isUnchanged(file) || last?.type !== 'context' || last.lines < CONTEXT_LINES;
  return hunk !== undefined && !another && hunk.collapsedBefore === 0 && reachesEnd;
}

function parse(file: FileDiff, folded: boolean): FileDiffMetadata {
  const { path, status, patch, before, after } = file;
  const own = { name: path, type: CHANGE_TYPES[status], isPartial: true };
  const parsed = !folded && patch && hasLines(file) && processFile(PLAIN_HEADER + hunkText(file), { isGitDiff: true });
  if (parsed) {
    const lang = languageOf(path, patch.length);
    return {
      ...parsed,
      ...own,
      isPartial: !holdsWholeFile(file, parsed),
      lang,
      cacheKey: `${before?.id} ${after?.id} ${path}`,
    };
  }
  return {
    ...own,
    // A new file has no context for the viewer to offer.
    type: 'new',
    lang: 'text',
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
export function createItemCache(): (file: FileDiff, folded: boolean, spots: readonly Spot[]) => Item {
  const cache = new Map<string, { content: string; layout: string; item: Item }>();
  return (file, folded, spots) => {
    const known = cache.get(file.path);
    const content = `${file.before?.id} ${file.after?.id} ${folded}`;
    const layout = spots.map(({ side, line }) => side + line).join();
    if (known?.content === content && known.layout === layout) return known.item;
    const item: Item = {
      id: file.path,
      type: 'diff',
      // The context that has been expanded belongs to this object.
      fileDiff: known?.content === content ? known.item.fileDiff : parse(file, folded),
      annotations: spots.map((spot) => ({ side: SIDES[spot.side], lineNumber: spot.line, metadata: spot })),
      collapsed: folded,
      version: (known?.item.version ?? 0) + 1,
    };
    cache.set(file.path, { content, layout, item });
    return item;
  };
}
