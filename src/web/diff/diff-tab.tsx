import './diff.css';
import { CodeView, type CodeViewHandle, type CodeViewReactOptions } from '@pierre/diffs/react';
import { Columns2, FileDiff as FileDiffIcon, RotateCw } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Diff, FileDiff } from '../../domain/diff.ts';
import { isSettled } from '../../domain/task-status.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { api } from '../data/api.ts';
import { useCall } from '../data/use-call.ts';
import { useAppearance } from '../shell/theme.tsx';
import { LineCounts } from '../tasks/task-facts.tsx';
import { Button } from '../ui/controls.tsx';
import { Blank, Pending } from '../ui/feedback.tsx';
import { count } from '../ui/format.ts';
import { attempt } from '../ui/toasts.ts';
import { useKey } from '../ui/use-key.ts';
import { createItemCache, hasLines, startsFolded } from './diff-items.ts';
import { FileHeader, FileList } from './files.tsx';
import { THEME } from './highlighting.ts';

const HEADER_PX = 36;
const MAX_HIGHLIGHTED_LINE = 500;

const useLayout = create<{ split: boolean }>()(
  persist((): { split: boolean } => ({ split: false }), { name: 'skein.diff' }),
);

export function DiffTab({ task }: { task: TaskSummary }): ReactNode {
  const reading = useCall('tasks.diff', { id: task.id }, `${task.tree} ${task.status}`);
  if (!reading.data) return <Pending what="the diff" {...reading} />;
  if (reading.data.files.length === 0) {
    return (
      <Blank icon={FileDiffIcon} title="No changes" action={<Button label="Look again" onPress={reading.reload} />}>
        {isSettled(task.status)
          ? 'This task’s files are as they were when it began.'
          : 'Nothing has been changed so far.'}
      </Blank>
    );
  }
  return <Viewer taskId={task.id} diff={reading.data} reload={reading.reload} />;
}

function Viewer({ taskId, diff, reload }: { taskId: string; diff: Diff; reload: () => void }): ReactNode {
  const { split } = useLayout();
  const { theme } = useAppearance();
  const view = useRef<CodeViewHandle<undefined, undefined>>(null);
  const [itemOf] = useState(createItemCache);
  const [current, setCurrent] = useState(0);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  // By the file that had no patch, so that a new diff drops what was read for an older one.
  const [completed, setCompleted] = useState<ReadonlyMap<FileDiff, FileDiff>>(new Map());

  const files = useMemo(() => diff.files.map((file) => completed.get(file) ?? file), [diff, completed]);
  const items = useMemo(
    () =>
      files.map((file) =>
        itemOf(file, !hasLines(file) || file.patch === null || (toggled.get(file.path) ?? startsFolded(file))),
      ),
    [files, toggled, itemOf],
  );
  const options = useMemo<CodeViewReactOptions<undefined, undefined>>(
    () => ({
      theme: THEME,
      themeType: theme,
      diffStyle: split ? 'split' : 'unified',
      overflow: 'wrap',
      stickyHeaders: true,
      hunkSeparators: 'line-info-basic',
      tokenizeMaxLineLength: MAX_HIGHLIGHTED_LINE,
      itemMetrics: { diffHeaderHeight: HEADER_PX },
      layout: { paddingTop: 0, paddingBottom: 0, gap: 0 },
      unsafeCSS: ':host { --diffs-bg: var(--surface) !important; background: var(--surface) !important }',
    }),
    [theme, split],
  );

  async function fold(file: FileDiff, folded: boolean): Promise<void> {
    if (file.patch === null) {
      const [whole] = (await api.call('tasks.diff', { id: taskId, path: file.path })).files;
      if (!whole?.patch) throw new Error(`${file.path} is too large to show. Open it in the worktree.`);
      setCompleted((before) => new Map([...before].filter(([other]) => diff.files.includes(other))).set(file, whole));
    }
    setToggled((before) => new Map(before).set(file.path, folded));
  }
  function goTo(index: number): void {
    const file = files[index];
    if (!file) return;
    setCurrent(index);
    view.current?.scrollTo({ type: 'item', id: file.path, align: 'start' });
  }
  useKey('n', () => goTo(current + 1));
  useKey('p', () => goTo(current - 1));

  return (
    <section className="diff" aria-label="Diff">
      <div className="diff-side">
        <div className="diff-toolbar line">
          <span className="figure">{count(diff.total.files, 'file')}</span>
          <span className="grow">
            <LineCounts {...diff.total} />
          </span>
          <Button label="Refresh" icon={RotateCw} iconOnly onPress={reload} />
          <Button
            label="Split view"
            icon={Columns2}
            iconOnly
            shortcut="v"
            pressed={split}
            onPress={() => useLayout.setState({ split: !split })}
          />
        </div>
        <FileList files={files} current={current} onPick={goTo} />
      </div>
      <CodeView
        ref={view}
        className="diff-view"
        items={items}
        options={options}
        disableWorkerPool
        onScroll={(top, viewer) => {
          const topOf = (index: number): number => viewer.getTopForItem(files[index]?.path ?? '') ?? 0;
          // The last files cannot reach the top, so one that was picked stays current while the end is in view.
          const isPickedAtEnd = topOf(current) >= top && top + viewer.getHeight() >= viewer.getScrollHeight() - 1;
          if (!isPickedAtEnd)
            setCurrent(
              Math.max(
                files.findLastIndex((_, index) => topOf(index) <= top + 1),
                0,
              ),
            );
        }}
        renderCustomHeader={({ id, collapsed = false }) => {
          const file = files.find(({ path }) => path === id);
          return (
            file && <FileHeader file={file} folded={collapsed} onToggle={() => void attempt(fold(file, !collapsed))} />
          );
        }}
      />
    </section>
  );
}
