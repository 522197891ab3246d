import type { ReactNode } from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import type { Lines } from '../../domain/hunks.ts';
import type { Side } from '../../domain/review.ts';

export interface Selection extends Lines {
  path: string;
  side: Side;
}

/** Something drawn under a line, or with line 0 above its file. */
export interface Note {
  key: string;
  path: string;
  side: Side;
  line: number;
  node: ReactNode;
}

export interface Position {
  /** In the order in which they are shown. */
  files: readonly FileDiff[];
  file: FileDiff | undefined;
  selection: Selection | null;
  /** With `lines`, it opens the file and selects them. */
  goTo: (path: string, lines?: Omit<Selection, 'path'>) => void;
}

/** What a page may add to the files that it shows. */
export interface Marks {
  notes?: readonly Note[];
  /** Without it, lines offer no comment. */
  onComment?: (selection: Selection) => void;
  /** Such a file starts folded. */
  isDone?: (file: FileDiff) => boolean;
  renderFileActions?: (file: FileDiff) => ReactNode;
  /** Floats over the files, and may bind keys that act on the present position. */
  renderOverlay?: (position: Position) => ReactNode;
  /** Scrolls with the files, above the first. */
  preface?: ReactNode;
  /** Whether the missing patches are on their way. Their files are then drawn when they come, rather than folded. */
  isOpening?: boolean;
}
