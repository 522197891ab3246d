import type { CodeView as Viewer, CodeViewLineSelection } from '@pierre/diffs';
import { CodeView, WorkerPoolContext, type CodeViewHandle } from '@pierre/diffs/react';
import {
  Fragment,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
  type Ref,
} from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import { useAppearance } from '../shell/theme.tsx';
import { attempt } from '../ui/toasts.ts';
import { useKey } from '../ui/use-key.ts';
import { SIDES, type Spot } from './diff-items.ts';
import { hasLines, imageTypeOf } from './file-facts.ts';
import { FileHeader } from './file-header.tsx';
import { highlighters } from './highlighting.ts';
import { ImageDiff } from './image-diff.tsx';
import type { Marks, Position, Selection } from './marks.ts';
import { scrollToLine } from './reveal.ts';
import { endsOf, linesOf, rowsOf, type Point } from './rows.ts';
import type { DiffSource } from './source.ts';
import { useCursor } from './use-cursor.ts';
import { spotOf, useItems } from './use-items.ts';
import { viewOptions, type Latest } from './view-options.ts';

/** Keeps the cursor clear of what floats at the bottom. */
const CURSOR_MARGIN_PX = 64;

export type PaneHandle = Pick<Position, 'goTo'>;

interface DiffPaneProps {
  ref?: Ref<PaneHandle>;
  files: readonly FileDiff[];
  source: DiffSource;
  split: boolean;
  marks: Marks;
  current: string | undefined;
  onCurrent: (path: string) => void;
}

/** The files, one under another. Only what is in view is drawn. */
export function DiffPane({ ref, files: listed, source, split, marks, current, onCurrent }: DiffPaneProps): ReactNode {
  const { theme } = useAppearance();
  const view = useRef<CodeViewHandle<Spot, undefined>>(null);
  const { files, items, notesOf, ready } = useItems(listed, source, marks);
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files]);
  const itemAt = (path: string | undefined) => items.find(({ id }) => id === path);

  // Line numbers mean other lines once their file has changed.
  const [picked, setPicked] = useState<{ lines: CodeViewLineSelection; blob: string | undefined } | null>(null);
  const isPickShown = picked && !itemAt(picked.lines.id)?.collapsed && byPath.has(picked.lines.id);
  const selected = isPickShown && byPath.get(picked.lines.id)?.after?.id === picked.blob ? picked.lines : null;
  function select(lines: CodeViewLineSelection | null): void {
    setPicked(lines && { lines, blob: byPath.get(lines.id)?.after?.id });
    if (lines) onCurrent(lines.id);
  }
  function selectionOf({ id, range }: CodeViewLineSelection): Selection {
    const item = itemAt(id);
    return { path: id, ...linesOf(item ? rowsOf(item.fileDiff) : [], range) };
  }

  // As state, so that it is carried out once the item that it needs is there.
  const [target, setTarget] = useState<{ id: string; point: Point | undefined }>();
  const canArrive = itemAt(target?.id) !== undefined;
  useEffect(() => {
    const viewer = view.current?.getInstance();
    if (!viewer || !target || !canArrive) return;
    if (target.point) scrollToLine(viewer, target.id, target.point);
    else viewer.scrollTo({ type: 'item', id: target.id, align: 'start' });
  }, [target, canArrive]);
  const goTo: Position['goTo'] = (path, lines) => {
    const file = byPath.get(path);
    const range = file && hasLines(file) && lines?.end ? { ...lines, side: SIDES[lines.side] } : undefined;
    const arrive = (): void => {
      select(range ? { id: path, range } : null);
      onCurrent(path);
      setTarget({ id: path, point: range && endsOf(range)[1] });
    };
    void attempt(ready(path, lines ? false : undefined).then(arrive));
  };
  useImperativeHandle(ref, () => ({ goTo }));

  useCursor({
    items,
    current,
    selection: selected,
    onMove(lines, align) {
      select(lines);
      if (!lines) return;
      const { line: lineNumber, side } = endsOf(lines.range)[1];
      view.current?.scrollTo({
        type: 'line',
        id: lines.id,
        lineNumber,
        side,
        align,
        offset: align === 'nearest' ? CURSOR_MARGIN_PX : 0,
      });
    },
  });
  const toggle = (path: string): void => void attempt(ready(path, !itemAt(path)?.collapsed));
  useKey('o', () => current !== undefined && toggle(current));
  useKey('e', () => {
    const drawn = view.current
      ?.getInstance()
      ?.getRenderedItems()
      .find(({ id }) => id === current);
    if (drawn?.type !== 'diff') return;
    for (let hunk = 0; hunk <= drawn.item.fileDiff.hunks.length; hunk++) drawn.instance.expandHunk(hunk, 'both');
  });

  const now: Latest = {
    source,
    fileAt: (path) => byPath.get(path),
    onComment: (id, range) => marks.onComment?.(selectionOf({ id, range })),
  };
  const latest = useRef(now);
  useLayoutEffect(() => void (latest.current = now));
  const takesComments = marks.onComment !== undefined;
  const options = useMemo(
    // oxlint-disable-next-line react/refs -- the options read it only when the viewer calls back
    () => viewOptions({ themeType: theme, split, takesComments }, () => latest.current),
    [theme, split, takesComments],
  );

  function followScroll(top: number, viewer: Viewer<Spot>): void {
    const topOf = (path: string | undefined): number => viewer.getTopForItem(path ?? '') ?? Infinity;
    const bottom = top + viewer.getHeight();
    // The last files cannot reach the top, so one that was picked stays current while the end is in view.
    const holdsPlace = selected !== null || bottom >= viewer.getScrollHeight() - 1;
    if (holdsPlace && topOf(current) >= top && topOf(current) < bottom) return;
    const path = (items.findLast(({ id }) => topOf(id) <= top + 1) ?? items[0])?.id;
    if (path !== undefined) onCurrent(path);
  }

  const selection = selected && selectionOf(selected);
  return (
    <WorkerPoolContext value={highlighters}>
      <CodeView<Spot>
        ref={view}
        className="diff-view"
        items={items}
        options={options}
        selectedLines={selected}
        onSelectedLinesChange={select}
        onScroll={followScroll}
        renderCodeViewHeader={() => marks.preface}
        renderCustomHeader={({ id, collapsed = false }) => {
          const file = byPath.get(id);
          return (
            file && (
              <FileHeader file={file} folded={collapsed} isCurrent={id === current} onToggle={() => toggle(id)}>
                {marks.renderFileActions?.(file)}
              </FileHeader>
            )
          );
        }}
        renderAnnotation={({ metadata: { side, line } }, _diff, { id }) => {
          const file = byPath.get(id);
          if (!file) return null;
          const imageType = line === 0 && imageTypeOf(file);
          const here = notesOf(id).filter(
            (note) => spotOf(file, note).line === line && spotOf(file, note).side === side,
          );
          return (
            <div className="diff-notes stack">
              {imageType && <ImageDiff file={file} type={imageType} source={source} />}
              {here.map(({ key, node }) => (
                <Fragment key={key}>{node}</Fragment>
              ))}
            </div>
          );
        }}
      />
      {marks.renderOverlay?.({ files, file: byPath.get(current ?? ''), selection, goTo })}
    </WorkerPoolContext>
  );
}
