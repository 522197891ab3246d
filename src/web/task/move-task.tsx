import { UserRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { TaskSummary } from '../../domain/task.ts';
import { useCall } from '../data/use-call.ts';
import { Button, Picker } from '../ui/controls.tsx';
import { accountChoices } from '../usage/account-choices.ts';
import { changeTask } from './actions.ts';

/** For a task that waits for an account. Nothing is picked for the user, since the choice decides who pays. */
export function MoveTask({ task: { id, project, reason } }: { task: TaskSummary }): ReactNode {
  const { data } = useCall('accounts.list', { project }, reason ?? '');
  const [picked, pick] = useState('');
  if (!data) return null;
  return (
    <div className="line">
      <Picker
        label="Move to"
        icon={UserRound}
        value={picked}
        choices={[{ value: '', label: 'Move to another account…' }, ...accountChoices(data)]}
        onPick={pick}
      />
      <Button
        label="Move"
        disabled={picked === ''}
        onPress={() => changeTask('tasks.continue', { id, account: [picked] })}
      />
      <Link href="/usage" className="tab">
        Quota
      </Link>
    </div>
  );
}
