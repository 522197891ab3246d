import type { ReactNode } from 'react';
import { nameSome } from '../../domain/landing-rules.ts';
import { useTaskStore } from '../data/task-store.ts';
import { Badge } from '../ui/controls.tsx';
import { useConflictsOf } from './radar.ts';

export function ConflictBadge({ id }: { id: string }): ReactNode {
  const conflicts = useConflictsOf(id);
  if (conflicts.length === 0) return null;
  const lines = conflicts.map(({ tasks, files, base }) => {
    const other = tasks.find((task) => task !== id) ?? '';
    return `With ${base ?? `“${useTaskStore.getState().tasks.get(other)?.title ?? other}”`}: ${nameSome(files)}`;
  });
  return (
    <Badge tone="warn" hint={lines.join('\n')}>
      {conflicts.length === 1 ? 'Conflict' : `${conflicts.length} conflicts`}
    </Badge>
  );
}
