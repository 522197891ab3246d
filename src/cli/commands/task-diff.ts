import type { FileDiff } from '../../domain/diff.ts';
import { SkeinError } from '../../domain/errors.ts';
import type { Deriver } from '../derive.ts';
import type { Invocation } from '../invocation.ts';
import { paint, report, say } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { asLine, asText } from '../terminal/text.ts';
import { describeChanges, lineCounts } from '../views/task-facts.ts';

export function defineDiff(tasks: Deriver, invocation: Invocation): void {
  const diff = tasks.declare('diff', 'tasks.diff', { positional: ['id', 'path'] });
  diff.command.option('--stat', 'Only the files and their line counts').action(async () => {
    const { stat } = diff.command.opts<{ stat?: true }>();
    const input = await diff.input();
    const changes = await invocation.call('tasks.diff', input);
    const { json, color } = invocation.flags();
    if (json || stat) {
      return report(changes, ({ files, total }) =>
        say(...(files.length > 0 ? fileTable(files) : []), describeChanges(total) || 'No changes.'),
      );
    }

    const forEyes = process.stdout.isTTY || color === 'always';
    if (forEyes && changes.files.length === 0) say('No changes.');
    const tooLarge: string[] = [];
    for (const file of changes.files) {
      const patch = file.patch ?? (await patchAlone(invocation, input.id, file.path));
      if (patch === null) tooLarge.push(file.path);
      else process.stdout.write(forEyes ? coloured(patch) : patch);
    }
    if (tooLarge.length > 0) {
      throw new SkeinError(
        'too_large',
        `Left out as too large: ${tooLarge.join(', ')}. Use git diff on the task's branch.`,
      );
    }
  });
}

async function patchAlone(invocation: Invocation, id: string, path: string): Promise<string | null> {
  const { files } = await invocation.call('tasks.diff', { id, path });
  return files.find((file) => file.path === path)?.patch ?? null;
}

function fileTable(files: readonly FileDiff[]): string[] {
  return table(
    [
      { title: 'CHANGE', cell: ({ status }) => status },
      { title: 'LINES', cell: (file) => (file.binary ? 'binary' : lineCounts(file)) },
      { title: 'FILE', cell: ({ path, oldPath }) => asLine(oldPath ? `${oldPath} → ${path}` : path), flexible: true },
    ],
    files,
  );
}

function coloured(patch: string): string {
  let inHunks = false;
  const lines = asText(patch)
    .split('\n')
    .map((line) => {
      inHunks ||= line.startsWith('@@');
      if (!inHunks) return paint('bold', line);
      if (line.startsWith('@@')) return paint('cyan', line);
      if (line.startsWith('+')) return paint('green', line);
      return line.startsWith('-') ? paint('red', line) : line;
    });
  return lines.join('\n');
}
