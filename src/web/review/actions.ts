import type { DiffRange } from '../../domain/diff.ts';
import type { Comment } from '../../domain/review.ts';
import { api } from '../data/api.ts';
import { changeTask } from '../task/actions.ts';
import { toast } from '../ui/toasts.ts';

export async function revert(id: string, wanted: { path: string; line?: number; range: DiffRange }): Promise<void> {
  const { turns } = await changeTask('review.revert', { id, ...wanted });
  toast({
    text: `Reverted ${wanted.line === undefined ? '' : 'a hunk of '}${wanted.path}`,
    undo: () => changeTask('tasks.rewind', { id, turn: turns - 1 }),
  });
}

export async function deleteComment(id: string, comment: Comment, onChange: () => void): Promise<void> {
  const deleted = await api.call('review.delete', { id, comment: comment.id });
  onChange();
  toast({
    text: comment.finding ? 'Dismissed the finding' : 'Deleted the comment',
    undo: () => api.call('review.restore', { id, deleted }).then(onChange),
  });
}
