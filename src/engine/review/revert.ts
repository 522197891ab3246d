import type { DiffRange } from '../../domain/diff.ts';
import { SkeinError } from '../../domain/errors.ts';
import { holds, hunksOf, withoutHunk } from '../../domain/hunks.ts';
import { commitMessage } from '../../domain/naming.ts';
import type { TaskChangeRequest } from '../../domain/task-requests.ts';
import type { Task } from '../../domain/task.ts';
import { readBlob, writeBlob } from '../../git/blobs.ts';
import { displayPath } from '../../git/raw-path.ts';
import { diffTrees, type FilePair } from '../../git/tree-diff.ts';
import { SUBMODULE_MODE, type TreeChange } from '../../git/trees.ts';
import { requireFolderFree } from '../history/history.ts';
import { carryOut, requireOutOfTrash, requireSettled } from '../tasks/change-request.ts';
import type { Desk } from './desk.ts';
import { changedFile } from './marks.ts';

type Reverting = TaskChangeRequest & { path: string; line?: number; range?: DiffRange };

/** The task's newest checkpoint is then the present, and the one before it undoes the revert. */
export function revert(desk: Desk, request: Reverting): Promise<Task> {
  const { core, files } = desk;
  const { path, line } = request;
  return carryOut(core, request, async (task, commit) => {
    requireSettled(task, 'revert a change of');
    requireOutOfTrash(task);
    requireFolderFree(core.tasks.unsettled(), task);
    await files.bringOut();
    const range = await desk.seen(request.range);
    const pair = await changedFile(desk, range, path);
    if ([pair.before?.mode, pair.after?.mode].includes(SUBMODULE_MODE)) {
      throw new SkeinError(
        'invalid',
        `${path} is a submodule. Check out its earlier commit in ${files.workspace.path}`,
      );
    }
    const changes = line === undefined ? wholeFile(pair) : await oneHunk(desk, range, pair, line);
    const what = line === undefined ? path : `part of ${path}`;

    await files.settle('Edited by hand');
    await files.checkpoint({ step: null, summary: `Before ${what} was reverted` });
    const undo = desk.task.turns;
    await files.beginWork();
    await files.workspace.swapFiles(changes).finally(() => files.endWork());
    await files.checkpoint({ step: null, summary: `Reverted ${what}` });
    const snapshot = task.worktree === null ? null : await files.look();
    const message = commitMessage({ taskId: task.id, subject: `Revert ${what}`, summary: '' });
    if (snapshot) await files.workspace.commit(snapshot, message);
    commit([], [{ type: 'notice', level: 'info', text: `You reverted ${what}. Rewind to ${undo} to undo that.` }]);
  });
}

function wholeFile({ path, oldPath, before, after }: FilePair): TreeChange[] {
  if (path === oldPath) return [{ path, before: after, after: before }];
  return [
    { path, before: after, after: null },
    { path: oldPath, before: null, after: before },
  ];
}

async function oneHunk(desk: Desk, range: DiffRange, pair: FilePair, line: number): Promise<TreeChange[]> {
  const { path, before, after } = pair;
  // A file that is new, gone or of another kind has only the one change.
  if (!before || !after || pair.letter === 'T') return wholeFile(pair);
  const git = await desk.git();
  const [file] = (await diffTrees(git, range, displayPath(path))).files;
  const hunk = hunksOf(file?.patch ?? '').find((each) => holds(each.after, line));
  if (hunk === undefined) throw new SkeinError('not_found', `No hunk of ${displayPath(path)} holds line ${line}`);
  // One character for each byte, so that no encoding or line ending is altered.
  const read = async ({ id }: { id: string }): Promise<string> => (await readBlob(git, id)).toString('latin1');
  const text = withoutHunk({ before: await read(before), after: await read(after) }, hunk);
  return [{ path, before: after, after: { mode: after.mode, id: await writeBlob(git, Buffer.from(text, 'latin1')) } }];
}
