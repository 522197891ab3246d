import { ChevronDown, ChevronRight, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { FileDiff } from '../../domain/diff.ts';
import { LineCounts } from '../tasks/task-facts.tsx';
import { Mark, type MarkStyle } from '../ui/mark.tsx';
import { hasLines, startsFolded } from './diff-items.ts';

const MARKS: Record<FileDiff['status'], MarkStyle> = {
  added: { icon: SquarePlus, tone: 'good' },
  modified: { icon: SquareDot, tone: 'warn' },
  deleted: { icon: SquareMinus, tone: 'bad' },
  renamed: { icon: SquareArrowRight, tone: 'busy' },
};

export function FileList({
  files,
  current,
  onPick,
}: {
  files: FileDiff[];
  current: number;
  onPick: (index: number) => void;
}): ReactNode {
  const list = useRef<VirtualizerHandle>(null);
  useEffect(() => {
    list.current?.scrollToIndex(current, { align: 'nearest' });
  }, [current]);
  return (
    <nav className="diff-files scroller" aria-label="Changed files">
      <Virtualizer ref={list} data={files} itemSize={28}>
        {(file, index) => {
          const slash = file.path.lastIndexOf('/');
          return (
            <button
              key={file.path}
              type="button"
              className="line"
              title={file.path}
              aria-current={index === current}
              onClick={() => onPick(index)}
            >
              <Mark {...MARKS[file.status]} label={file.status} />
              <span className="grow clip">
                {file.path.slice(slash + 1)} <span className="faint">{file.path.slice(0, Math.max(slash, 0))}</span>
              </span>
              <LineCounts {...file} />
            </button>
          );
        }}
      </Virtualizer>
    </nav>
  );
}

function noteOn(file: FileDiff, folded: boolean): string {
  if (file.binary) return 'Binary file';
  if (!hasLines(file)) return file.status === 'added' ? 'Empty file' : 'No lines changed';
  if (!folded || !startsFolded(file)) return '';
  return file.status === 'deleted' ? 'Deleted' : 'Large diff: open to show';
}

export function FileHeader({
  file,
  folded,
  onToggle,
}: {
  file: FileDiff;
  folded: boolean;
  onToggle: () => void;
}): ReactNode {
  const Chevron = folded ? ChevronRight : ChevronDown;
  return (
    <button
      type="button"
      className="diff-header line"
      aria-expanded={!folded}
      disabled={!hasLines(file)}
      onClick={onToggle}
    >
      <Chevron className="faint" />
      <Mark {...MARKS[file.status]} label={file.status} />
      <code className="clip">{[file.oldPath, file.path].filter(Boolean).join(' → ')}</code>
      <span className="grow faint clip">{noteOn(file, folded)}</span>
      <LineCounts {...file} />
    </button>
  );
}
