import { lstat } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import { z } from 'zod';
import { guard } from '../../../backends/guard.ts';
import { SkeinError } from '../../../domain/errors.ts';
import { isWithin, resolveLinks } from '../../../system/paths.ts';
import { outputOf, requireProgram } from '../commands/programs.ts';
import { defineTool, unlessRefused, type Call } from '../define.ts';
import { locateEntry, locateToWrite, Path } from './locate.ts';
import { atEntry, makeFolders, withFile } from './pinned.ts';
import { readWhole, requireUnchanged } from './text-file.ts';

const TIMEOUT_MS = 10 * 60_000;
const traits = { kind: 'edit', policy: 'Write', effect: 'acts' } as const;

async function locateToRename(call: Call, path: string): Promise<string> {
  const entry = locateEntry(call, path, 'write');
  if (isWithin(entry, resolveLinks(call.session.cwd)) || entry.toLowerCase().split(sep).includes('.git')) {
    throw new SkeinError('forbidden', `${path} is the task's own folder or part of git's, and stays where it is.`);
  }
  // A name belongs to its folder, wherever a link of that name may lead.
  await unlessRefused(guard(call.session, [{ kind: 'edit', name: 'Write', path: dirname(entry) }], call.signal));
  return entry;
}

/** A folder can hold paths that the sandbox protects. Inside the sandbox, the kernel sees to each of them. */
async function inSandbox(call: Call, name: string, args: readonly string[]): Promise<string> {
  const argv = [await requireProgram(call, name), ...args];
  return (await outputOf(call, call.workbench.run({ argv }), { timeoutMs: TIMEOUT_MS })).stdout;
}

function seenWithin({ seen }: Call, entry: string): Array<[real: string, digest: string]> {
  return [...seen].filter(([real]) => isWithin(entry, real));
}

/** No snapshot holds the commits of a nested repository, so nothing could bring them back. */
async function requireNoRepository(call: Call, folder: string): Promise<void> {
  const found = (await inSandbox(call, 'find', [folder, '-iname', '.git', '-print', '-quit'])).trim();
  if (found === '') return;
  throw new SkeinError('forbidden', `${dirname(found)} is a git repository, which remove leaves alone.`);
}

function makeWritable({ workbench }: Call, folder: string): Promise<void> {
  return makeFolders(folder, (path) => workbench.mayTouch(path, 'write'));
}

export const ARRANGING_TOOLS = [
  defineTool({
    ...traits,
    name: 'mkdir',
    description: 'Make a folder, and those above it.',
    input: { path: Path },
    async run({ path }, call) {
      await makeWritable(call, await locateToWrite(call, path, 'Write'));
      return `Made ${path}.`;
    },
  }),
  defineTool({
    ...traits,
    name: 'move',
    description: 'Move or rename a file or folder. It never overwrites.',
    input: { from: Path, to: Path },
    async run({ from, to }, call) {
      const source = await locateToRename(call, from);
      const target = await locateToRename(call, to);
      const moving = await atEntry(source, (entry) => lstat(entry));
      await makeWritable(call, dirname(target));
      const there = await atEntry(target, (entry) => lstat(entry)).catch(() => null);
      // Where file names have no case, a change of case finds the file itself in the way.
      const isRecasing =
        source !== target && source.toLowerCase() === target.toLowerCase() && there?.ino === moving.ino;
      if (there && !isRecasing)
        throw new SkeinError('conflict', `${to} exists. Remove it first, or give the full new path.`);
      await inSandbox(call, 'mv', ['--', source, target]);
      const moved = seenWithin(call, source);
      for (const [real] of [...moved, ...seenWithin(call, target)]) call.seen.delete(real);
      for (const [real, digest] of moved) call.seen.set(target + real.slice(source.length), digest);
      return `Moved ${from} to ${to}.`;
    },
  }),
  defineTool({
    ...traits,
    name: 'remove',
    description: 'Remove a file, a link or, with recursive, a folder.',
    input: { path: Path, recursive: z.boolean().optional() },
    async run({ path, recursive }, call) {
      const entry = await locateToRename(call, path);
      const isFolder = (await atEntry(entry, (held) => lstat(held))).isDirectory();
      if (isFolder && !recursive) {
        throw new SkeinError('invalid', `${path} is a folder. Set recursive to remove it with all that it holds.`);
      }
      if (isFolder) await requireNoRepository(call, entry);
      const known = seenWithin(call, entry);
      for (const [real] of known) {
        const found = await atEntry(real, (held) => lstat(held)).catch(() => null);
        if (found?.isFile()) requireUnchanged(call, real, await withFile(real, readWhole));
      }
      await inSandbox(call, 'rm', [recursive ? '-rf' : '-f', '--', entry]);
      for (const [real] of known) call.seen.delete(real);
      return `Removed ${path}.`;
    },
  }),
];
