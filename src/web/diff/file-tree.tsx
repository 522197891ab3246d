import { ChevronDown, ChevronRight, Search } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useKey } from '../ui/use-key.ts';
import { treeRows } from './tree-rows.ts';

const ROW_PX = 28;
const INDENT_PX = 12;

interface FileTreeProps<File> {
  label: string;
  /** In the order of the tree, and already filtered. */
  files: readonly File[];
  current: string | undefined;
  startsOpen: boolean;
  filter: string;
  onFilter: (filter: string) => void;
  onPick: (path: string) => void;
  renderFile: (file: File, name: ReactNode) => ReactNode;
}

export function FileTree<File extends { path: string }>(props: FileTreeProps<File>): ReactNode {
  const { label, files, current, startsOpen, filter, onFilter, onPick, renderFile } = props;
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files]);
  // Where folders start open, the current file is left out of this, so that scrolling the diff builds no tree.
  const revealed = startsOpen ? undefined : current;
  const { rows, isOpen } = useMemo(() => {
    const opens = (folder: string): boolean =>
      filter !== '' || (toggled.get(folder) ?? (startsOpen || revealed?.startsWith(folder) === true));
    return { rows: treeRows([...byPath.keys()], opens), isOpen: opens };
  }, [byPath, toggled, filter, startsOpen, revealed]);

  const list = useRef<VirtualizerHandle>(null);
  const currentRow = rows.findIndex(({ path }) => path === current);
  useEffect(() => {
    if (currentRow !== -1) list.current?.scrollToIndex(currentRow, { align: 'nearest' });
    // oxlint-disable-next-line react/exhaustive-deps -- opening a folder must not scroll back to the current file
  }, [current]);

  const box = useRef<HTMLInputElement>(null);
  useKey('f', () => box.current?.select());
  function onKeyDown({ key, currentTarget, nativeEvent }: KeyboardEvent<HTMLInputElement>): void {
    if (nativeEvent.isComposing || (key !== 'Enter' && key !== 'Escape')) return;
    if (key === 'Escape') onFilter('');
    else if (files[0]) onPick(files[0].path);
    currentTarget.blur();
  }

  return (
    <>
      <label className="diff-filter line">
        <Search className="faint" />
        <input
          ref={box}
          className="grow"
          aria-label="Filter files"
          placeholder="Filter files"
          spellCheck={false}
          value={filter}
          onChange={({ target }) => onFilter(target.value)}
          onKeyDown={onKeyDown}
        />
        <kbd className="faint">F</kbd>
      </label>
      <nav className="diff-files scroller" aria-label={label}>
        <Virtualizer ref={list} data={rows} itemSize={ROW_PX}>
          {({ path, name, depth, isFolder }) => {
            const file = byPath.get(path);
            const Chevron = isOpen(path) ? ChevronDown : ChevronRight;
            const text = <span className="grow clip">{name}</span>;
            return (
              <button
                key={path}
                type="button"
                className="line"
                title={path}
                style={{ paddingLeft: 8 + depth * INDENT_PX }}
                aria-current={path === current}
                aria-expanded={isFolder ? isOpen(path) : undefined}
                onClick={() => (isFolder ? setToggled(new Map(toggled).set(path, !isOpen(path))) : onPick(path))}
              >
                {file ? (
                  renderFile(file, text)
                ) : (
                  <>
                    <Chevron className="faint" />
                    {text}
                  </>
                )}
              </button>
            );
          }}
        </Virtualizer>
      </nav>
    </>
  );
}
