import { text } from 'node:stream/consumers';
import { fairShare } from '../system/fair-share.ts';
import { gitFailure, type Git } from './git.ts';

/** No line of a file's content can look like this, since each has a prefix. */
const BOUNDARY = Buffer.from('\ndiff --git ');

export interface PatchLimits {
  file: number;
  total: number;
}

/**
 * The bytes that a git command prints for each file, or null for those past the limits. It streams, so memory holds
 * no more than the limits however large the change is.
 */
export async function readPatchSections(
  git: Git,
  args: readonly string[],
  maxBytes: PatchLimits,
): Promise<Array<Buffer | null>> {
  const sections: Array<Buffer | null> = [];
  let bytesLeft = maxBytes.total;
  let pieces: Buffer[] = [];
  let bytes = 0;
  const fits = (): boolean => bytes <= Math.min(maxBytes.file, bytesLeft);
  const add = (piece: Buffer): void => {
    bytes += piece.length;
    if (fits()) pieces.push(piece);
  };
  const finishSection = (): void => {
    sections.push(fits() ? Buffer.concat(pieces) : null);
    if (fits()) bytesLeft -= bytes;
    [pieces, bytes] = [[], 0];
  };

  const child = git.start(args);
  child.stdin.end();
  const read = async (): Promise<void> => {
    // The end of a chunk is held back, as it may be the start of a boundary.
    let rest = Buffer.alloc(0);
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      await fairShare();
      rest = Buffer.concat([rest, chunk]);
      for (let at = rest.indexOf(BOUNDARY); at !== -1; at = rest.indexOf(BOUNDARY)) {
        add(rest.subarray(0, at + 1));
        finishSection();
        rest = rest.subarray(at + 1);
      }
      add(rest.subarray(0, -BOUNDARY.length));
      rest = rest.subarray(-BOUNDARY.length);
    }
    add(rest);
    if (bytes > 0) finishSection();
  };
  const [exit, stderr] = await Promise.all([child.exited, text(child.stderr), read()]);
  if (exit.code !== 0) throw gitFailure(args, { ...exit, stderr });
  return sections;
}
