import { useMemo, useState } from 'react';
import type { DiffRange } from '../../domain/diff.ts';
import type { Review } from '../../domain/review.ts';
import { api } from '../data/api.ts';
import type { Note, Selection } from '../diff/marks.ts';
import { CommentBox, focusNextBox } from './comment-box.tsx';
import { CommentCard, linesLabel } from './comment-card.tsx';
import type { Shown } from './use-review.ts';

/** A comment being written. It keeps the range that it was begun in, so it stays true if the agent edits meanwhile. */
type Writing = Selection & { range: DiffRange; treePath: string };

export interface Notes {
  notes: Note[];
  /** Comments that have no lines in this diff. */
  apart: Review['comments'];
  onComment: (selection: Selection) => void;
}

export function useNotes(id: string, { review, diff }: Shown, browsing: boolean, reload: () => void): Notes {
  const [writing, write] = useState<Writing | null>(null);
  const boxName = ({ path, side, start, end }: Selection): string => `comment-${id}-${side}-${start}-${end}-${path}`;

  const placed = useMemo(() => {
    const shownAs = {
      new: new Map(diff.files.flatMap(({ path, after }) => (after ? [[path, path]] : []))),
      old: new Map(diff.files.flatMap(({ path, oldPath, before }) => (before ? [[oldPath ?? path, path]] : []))),
    };
    return review.comments.map((comment) => {
      const side = comment.anchor?.side ?? 'new';
      const inBrowser = side === 'new' ? comment.place?.path : undefined;
      return { comment, side, path: browsing ? inBrowser : shownAs[side].get(comment.place?.path ?? '') };
    });
  }, [review, diff, browsing]);

  const notes = placed.flatMap(({ comment, side, path }): Note[] => {
    if (path === undefined) return [];
    const node = <CommentCard taskId={id} comment={comment} onChange={reload} />;
    return [{ key: comment.id, path, side, line: comment.place?.end ?? 0, node }];
  });
  if (writing) {
    const { path, treePath, side, start: line, end: endLine, range } = writing;
    const node = (
      <CommentBox
        name={boxName(writing)}
        heading={linesLabel(writing, side)}
        onSave={(text) =>
          api.call('review.comment', { id, path: treePath, side, line, endLine, text, range }).then(reload)
        }
        onClose={() => write(null)}
      />
    );
    notes.push({ key: boxName(writing), path, side, line: endLine, node });
  }

  function onComment(selection: Selection): void {
    if (review.range === null) return;
    const oldPath = selection.side === 'old' && diff.files.find(({ path }) => path === selection.path)?.oldPath;
    focusNextBox(boxName(selection));
    write({ ...selection, range: review.range, treePath: oldPath || selection.path });
  }
  const apart = placed.filter(({ path, comment }) => path === undefined && !comment.sent).map(({ comment }) => comment);
  return { notes, apart, onComment };
}
