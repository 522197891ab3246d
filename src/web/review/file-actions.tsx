import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import { Badge, Button, Toggle } from '../ui/controls.tsx';
import { keyLabel } from '../ui/use-key.ts';
import type { Viewed } from './use-viewed.ts';

/** Without `line`, the whole file. */
export type Revert = (file: FileDiff, line?: number) => Promise<void>;

interface FileActionsProps {
  file: FileDiff;
  viewed: Viewed | null;
  onRevert: Revert | null;
}

export function FileActions({ file, viewed, onRevert }: FileActionsProps): ReactNode {
  return (
    <>
      {onRevert && (
        <Button
          label="Revert this file"
          hint={`Revert this file (${keyLabel('Alt+U')})`}
          icon={Undo2}
          iconOnly
          onPress={() => onRevert(file)}
        />
      )}
      {viewed?.hasLapsed(file) && (
        <span className="wide-only">
          <Badge tone="warn">Changed since viewed</Badge>
        </span>
      )}
      {viewed && (
        <span className="review-viewed" title={`Viewed (${keyLabel('Alt+V')})`}>
          <Toggle label="Viewed" on={viewed.isViewed(file)} onToggle={(on) => viewed.mark(file, on)} />
        </span>
      )}
    </>
  );
}
