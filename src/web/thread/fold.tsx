import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useThreadActions } from './context.ts';

interface FoldProps {
  itemKey: string;
  open: boolean;
  icon: LucideIcon;
  summary: ReactNode;
  children: ReactNode;
}

/** One line that unfolds. The thread remembers whether it is open, since a line out of view is unmounted. */
export function Fold({ itemKey, open, icon: Icon, summary, children }: FoldProps): ReactNode {
  const { toggle } = useThreadActions();
  return (
    <>
      <button type="button" className="fold line" aria-expanded={open} onClick={() => toggle(itemKey, !open)}>
        <Icon />
        {summary}
        <ChevronRight className="fold-chevron" />
      </button>
      {open && <div className="fold-body stack">{children}</div>}
    </>
  );
}
