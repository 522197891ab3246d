import { ChevronDown, ChevronRight, File, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import { LineCounts } from '../tasks/task-facts.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Mark, type MarkStyle } from '../ui/mark.tsx';
import { hasBody, isUnchanged, remarksOn } from './file-facts.ts';

const MARKS: Record<FileDiff['status'], MarkStyle> = {
  added: { icon: SquarePlus, tone: 'good' },
  modified: { icon: SquareDot, tone: 'warn' },
  deleted: { icon: SquareMinus, tone: 'bad' },
  renamed: { icon: SquareArrowRight, tone: 'busy' },
};

export function FileMark({ status }: { status: FileDiff['status'] | undefined }): ReactNode {
  return status ? <Mark {...MARKS[status]} label={status} /> : <File className="faint" />;
}

interface FileHeaderProps {
  file: FileDiff;
  folded: boolean;
  isCurrent: boolean;
  onToggle: () => void;
  children: ReactNode;
}

export function FileHeader({ file, folded, isCurrent, onToggle, children }: FileHeaderProps): ReactNode {
  const Chevron = folded ? ChevronRight : ChevronDown;
  const { path, oldPath } = file;
  const nameAt = path.lastIndexOf('/') + 1;
  const folder = path.slice(0, nameAt);
  const oldName = oldPath?.startsWith(folder) && !oldPath.includes('/', nameAt) ? oldPath.slice(nameAt) : null;
  return (
    <div className="diff-header line" data-current={isCurrent}>
      <button
        type="button"
        className="grow line"
        title={[oldPath, path].filter(Boolean).join(' → ')}
        aria-expanded={!folded}
        disabled={!hasBody(file)}
        onClick={onToggle}
      >
        <Chevron className="faint" />
        <FileMark status={isUnchanged(file) ? undefined : file.status} />
        <code className="diff-path">
          <span className="faint clip">
            {oldName === null ? `${oldPath ? `${oldPath} → ` : ''}${folder}` : `${folder}${oldName} → `}
          </span>
          <span className="clip">{path.slice(nameAt)}</span>
        </code>{' '}
        <span className="diff-remarks faint clip">{remarksOn(file, folded).join(' · ')}</span>
        <LineCounts {...file} />
      </button>
      <span className="wide-only">
        <CopyButton label="Copy the path" text={path} />
      </span>
      {children}
    </div>
  );
}
