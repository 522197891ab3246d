import { i18n, type FileContents, type SelectedLineRange } from '@pierre/diffs';
import type { CodeViewReactOptions } from '@pierre/diffs/react';
import type { FileDiff, FileVersion } from '../../domain/diff.ts';
import { messageOf } from '../../domain/errors.ts';
import { toast } from '../ui/toasts.ts';
import type { Spot } from './diff-items.ts';
import { languageOf, THEME } from './highlighting.ts';
import { revealNotes } from './reveal.ts';
import { readText, type DiffSource } from './source.ts';

const HEADER_PX = 36;
const EXPANDED_LINES = 20;

/** The viewer draws into shadow roots, which only variables and this reach. */
const INNER_STYLES = `
:host { --diffs-bg: var(--surface) !important; background: var(--surface) !important }
[data-utility-button] { background: var(--accent-fill); color: var(--on-accent) }`;

i18n.set({ messages: { unknownUnmodifiedLines: 'Show what follows' } });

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
