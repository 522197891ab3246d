import type { FileDiff } from '../../domain/diff.ts';

const FOLDED_ABOVE_LINES = 1000;
const IMAGE_TYPES: Readonly<Record<string, string>> = {
  avif: 'image/avif',
  bmp: 'image/bmp',
  gif: 'image/gif',
  ico: 'image/x-icon',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  png: 'image/png',
  svg: 'image/svg+xml',
  webp: 'image/webp',
};
const KINDS: Readonly<Record<string, string>> = {
  '100644': 'file',
  '100755': 'executable',
  '120000': 'link',
  '160000': 'submodule',
};

/** The file browser shows a file as a diff that is all context. */
export function isUnchanged({ status, before, after }: FileDiff): boolean {
  return status === 'modified' && before?.id === after?.id && before?.mode === after?.mode;
}

export function hasLines(file: FileDiff): boolean {
  return !file.binary && (file.additions + file.deletions > 0 || (isUnchanged(file) && file.patch !== ''));
}

export function imageTypeOf({ path, before, after }: FileDiff): string | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
  const arePlain = [before, after].every((version) => version === null || version.mode.startsWith('100'));
  return arePlain && Object.hasOwn(IMAGE_TYPES, extension) ? IMAGE_TYPES[extension] : undefined;
}

export function hasBody(file: FileDiff): boolean {
  return hasLines(file) || imageTypeOf(file) !== undefined;
}

/** Why a file starts folded, if it does. */
export function foldReason(file: FileDiff): string | null {
  if (file.generated) return 'Generated';
  if (!hasLines(file)) return null;
  if (file.status === 'deleted') return 'Deleted';
  const isLarge = file.patch === null || file.additions + file.deletions > FOLDED_ABOVE_LINES;
  return isLarge ? 'Large diff: open to show' : null;
}

/** What its lines alone do not tell. */
export function remarksOn(file: FileDiff, folded: boolean): string[] {
  const [before, after] = [file.before, file.after].map((version) => version && KINDS[version.mode]);
  const kind = before && after && before !== after ? `${before} → ${after}` : (after ?? before);
  const isEmpty = !hasBody(file) && !file.binary && (!file.before || !file.after || isUnchanged(file));
  return [
    kind !== 'file' && kind,
    file.binary && !imageTypeOf(file) && 'Binary file',
    isEmpty && 'Empty file',
    !hasBody(file) && file.status === 'renamed' && file.before?.id === file.after?.id && 'Renamed without changes',
    file.encoding === 'latin1' && 'Not UTF-8',
    (folded || file.generated) && foldReason(file),
  ].filter((remark) => typeof remark === 'string');
}
