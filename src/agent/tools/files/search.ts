import { stat } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { z } from 'zod';
import { SkeinError } from '../../../domain/errors.ts';
import { Excerpt } from '../../../domain/excerpt.ts';
import { isWithin, resolveLinks } from '../../../system/paths.ts';
import { readLines } from '../../../system/read-lines.ts';
import { requireProgram } from '../commands/programs.ts';
import { defineTool, type Call } from '../define.ts';
import { listed } from '../text.ts';
import { keyLineMasker } from './key-lines.ts';
import { locate, mayRead, Path } from './locate.ts';
import { withFile } from './pinned.ts';
import { decode, readWhole } from './text-file.ts';

const MAX_LINES = 200;
const TIMEOUT_MS = 60_000;
const TREE = ['--hidden', '--no-require-git', '--glob=!.git'];
const LINES = [
  '--null',
  '--with-filename',
  '--line-number',
  '--no-context-separator',
  '--max-columns=400',
  '--max-columns-preview',
  '--crlf',
];
/** The word that ripgrep has cut in two could be part of a credential. */
const CUT_WORD = /[^\s"']* \[\.\.\. (?:omitted end of long line|\d+ more match(?:es)?)\]$/;
/** A note on a binary file has no NUL after the name. */
const BINARY_NOTE = /: (?=binary file matches|WARNING: stopped searching)/;
/** A result whose line could be part of a private key. */
const MAYBE_KEY = /(?<=:\d{1,9}[:-])[ \t]*[\w+/=]{16,}$/;

const Pattern = z.string().min(1).max(4096);
const traits = { kind: 'search', effect: 'reads' } as const;

interface Search {
  path: string;
  args: readonly string[];
  keep?: (file: string) => boolean;
}

/** The model's patterns run in ripgrep and in the sandbox, where they can neither stall the engine nor see past it. */
async function ripgrep(call: Call, { path, args, keep }: Search): Promise<string> {
  const root = locate(call, path);
  const stats = await stat(root);
  if (!stats.isFile() && !stats.isDirectory())
    throw new SkeinError('invalid', `${path} is not a regular file or a folder.`);
  const program = await import('@vscode/ripgrep').then(
    ({ rgPath }) => rgPath,
    () => requireProgram(call, 'rg', 'Install ripgrep, or use grep through exec_command.'),
  );
  const cwd = resolveLinks(call.session.cwd);
  const argv = [program, '--no-config', ...args, '--', isWithin(cwd, root) ? `./${relative(cwd, root)}` : root];
  const child = call.workbench.run({ argv, readable: [dirname(program)] });
  const signal = AbortSignal.any([call.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const stop = (): void => void child.stop();
  signal.addEventListener('abort', stop);
  child.stdin.end();

  const found: Array<{ file: string; line: string }> = [];
  function onLine(printed: string): void {
    if (found.length > MAX_LINES) return;
    const separated = printed.includes('\0') ? printed : printed.replace(BINARY_NOTE, '\0');
    const [file = '', rest] = separated.replace(/^\.\//, '').split('\0');
    if (keep?.(file) === false || !mayRead(call, resolve(cwd, file))) return;
    const line = rest === undefined ? file : `${file}:${rest.trimEnd().replace(CUT_WORD, '…')}`;
    if (found.push({ file, line }) > MAX_LINES) stop();
  }
  const complaint = new Excerpt();
  child.stderr.setEncoding('utf8').on('data', (text: string) => complaint.add(text));
  const [exit] = await Promise.all([child.exited, readLines(child.stdout, { onLine, onOversized: () => {} })]).finally(
    () => signal.removeEventListener('abort', stop),
  );
  signal.throwIfAborted();
  // 1 means that nothing matched.
  if (found.length === 0 && exit.code !== 0 && exit.code !== 1)
    throw new SkeinError('invalid', complaint.toString().trim());
  const lines: string[] = [];
  const byFile = Map.groupBy(
    found.toSorted((a, b) => a.file.localeCompare(b.file, 'en')),
    ({ file }) => file,
  );
  for (const [file, results] of byFile)
    lines.push(
      ...(await withoutKeys(
        call,
        file,
        results.map(({ line }) => line),
      )),
    );
  return listed(lines, MAX_LINES, 'No matches.');
}

async function withoutKeys(call: Call, file: string, lines: string[]): Promise<string[]> {
  if (!lines.some((line) => MAYBE_KEY.test(line))) return lines;
  // A file that is too large to read whole is data, and no key file.
  const content = await withFile(locate(call, file), readWhole).then(decode, () => null);
  const mask = keyLineMasker(content?.text ?? '', call.redactor);
  return lines.map((line) => line.replace(MAYBE_KEY, mask));
}

/** `--glob` brings back what .gitignore leaves out, so a pattern for names alone is given as a file type. */
function only(glob: string): string[] {
  const bare = glob.replace(/^(?:\.\/|\*\*\/)+/, '');
  if (bare.startsWith('!')) return [`--glob=${bare}`];
  return /[/:]/.test(bare) ? [`--glob=**/${bare}`] : [`--type-add=wanted:${bare}`, '--type=wanted'];
}

export const searchCode = defineTool({
  ...traits,
  name: 'search_code',
  description: 'Search the contents of files by regular expression (ripgrep). Skips what git ignores.',
  policy: 'Grep',
  input: {
    pattern: Pattern,
    path: Path.optional(),
    glob: Pattern.optional(),
    context: z.int().min(0).max(50).optional().describe('Lines around each match'),
  },
  run: ({ pattern, path = '.', glob, context = 0 }, call) =>
    ripgrep(call, {
      path,
      args: [...LINES, ...(glob ? only(glob) : []), ...TREE, `--context=${context}`, `--regexp=${pattern}`],
    }),
});

export const searchFiles = defineTool({
  ...traits,
  name: 'search_files',
  description: 'Find files by a glob, or by part of their path.',
  policy: 'Glob',
  input: { pattern: Pattern, path: Path.optional() },
  run({ pattern, path = '.' }, call) {
    const isGlob = /[*?{]/.test(pattern);
    const keep = (file: string): boolean => isGlob || file.toLowerCase().includes(pattern.toLowerCase());
    return ripgrep(call, { path, args: ['--files', ...(isGlob ? only(pattern) : []), ...TREE], keep });
  },
});

export const grepText = defineTool({
  ...traits,
  name: 'grep_text',
  description: 'Find the lines of one file that hold a literal text.',
  policy: 'Grep',
  input: { pattern: Pattern, path: Path, ignore_case: z.boolean().optional() },
  run: ({ pattern, path, ignore_case }, call) =>
    ripgrep(call, {
      path,
      args: [...LINES, '--fixed-strings', ignore_case ? '--ignore-case' : '--case-sensitive', `--regexp=${pattern}`],
    }),
});
