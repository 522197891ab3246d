import type { FileContents, FileDiff as Drawn, SelectedLineRange } from '@pierre/diffs';
import type { CodeViewReactOptions } from '@pierre/diffs/react';
import type { FileDiff, FileVersion } from '../../domain/diff.ts';
import { messageOf } from '../../domain/errors.ts';
import { toast } from '../ui/toasts.ts';
import type { Item, Spot } from './diff-items.ts';
import { languageOf, THEME } from './highlighting.ts';
import { readText, type DiffSource } from './source.ts';

export const HEADER_PX = 36;
export const EXPANDED_LINES = 20;

/** The viewer draws into shadow roots, which only variables and this reach. */
const INNER_STYLES = `
:host { --diffs-bg: var(--surface) !important; background: var(--surface) !important }
[data-utility-button] { background: var(--accent-fill); color: var(--on-accent) }`;

/** What the options call back for. It is read at each call, so the options need not change with it. */
export interface Latest {
  source: DiffSource;
  fileAt: (path: string) => FileDiff | undefined;
  onComment: (path: string, range: SelectedLineRange) => void;
}

interface Look {
  themeType: 'system' | 'light' | 'dark';
  split: boolean;
  takesComments: boolean;
}

export function viewOptions(look: Look, latest: () => Latest): CodeViewReactOptions<Spot, undefined> {
  const asked = new WeakSet<object>();

  /** A note on a line between the hunks opens the context around it. */
  function revealNotes(drawn: Drawn<Spot>, { annotations = [], fileDiff, collapsed }: Item): void {
    const hidden = annotations.filter(
      ({ lineNumber, side }) => !collapsed && lineNumber > 0 && drawn.isLineInCollapsedContext(lineNumber, side),
    );
    if (hidden.length === 0 || hidden.some(({ lineNumber, side }) => drawn.revealLine(lineNumber, side))) return;
    if (asked.has(fileDiff)) return;
    asked.add(fileDiff);
    // Expanding by nothing makes it load the files, after which it draws again.
    drawn.expandHunk(0, 'up', 0);
  }

  return {
    theme: THEME,
    themeType: look.themeType,
    diffStyle: look.split ? 'split' : 'unified',
    overflow: 'wrap',
    stickyHeaders: true,
    hunkSeparators: 'line-info-basic',
    expansionLineCount: EXPANDED_LINES,
    itemMetrics: { diffHeaderHeight: HEADER_PX },
    layout: { paddingTop: 0, paddingBottom: 0, gap: 0 },
    unsafeCSS: INNER_STYLES,
    enableLineSelection: true,
    enableGutterUtility: look.takesComments,
    onGutterUtilityClick: look.takesComments ? (range, { item }) => latest().onComment(item.id, range) : undefined,
    onPostRender(_node, _instance, phase, context) {
      if (phase !== 'unmount' && context.type === 'diff')
        queueMicrotask(() => revealNotes(context.instance, context.item));
    },
    async loadDiffFiles({ name }) {
      const { source, fileAt } = latest();
      const read = async (version: FileVersion | null | undefined): Promise<FileContents> => {
        const contents = version ? await readText(source, version.id) : '';
        return { name, contents, lang: languageOf(name, contents.length), cacheKey: version?.id };
      };
      try {
        const [oldFile, newFile] = await Promise.all([read(fileAt(name)?.before), read(fileAt(name)?.after)]);
        return { oldFile, newFile };
      } catch (error) {
        toast({ text: `Could not read ${name}: ${messageOf(error)}`, failed: true });
        throw error;
      }
    },
  };
}
