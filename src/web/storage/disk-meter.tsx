import type { ReactNode } from 'react';
import type { DiskUse } from '../../domain/reports.ts';
import { formatBytes } from '../ui/format.ts';

export function DiskMeter({ use: { items, cacheBytes, totalBytes, freeBytes } }: { use: DiskUse }): ReactNode {
  const sum = (field: 'worktreeBytes' | 'historyBytes' | 'trashBytes'): number =>
    items.reduce((bytes, item) => bytes + item[field], 0);
  const named = [
    { label: 'Worktrees', tone: 'accent', bytes: sum('worktreeBytes') },
    { label: 'History', tone: 'good', bytes: sum('historyBytes') },
    { label: 'Kept for undo', tone: 'warn', bytes: sum('trashBytes') },
    { label: 'Caches and spares', tone: 'busy', bytes: cacheBytes },
  ];
  const rest = named.reduce((left, { bytes }) => left - bytes, totalBytes);
  const parts = [...named, { label: 'Index and other', tone: 'quiet', bytes: Math.max(rest, 0) }];
  return (
    <section className="disk stack" aria-label="Disk use">
      <p>
        <strong>{formatBytes(totalBytes)}</strong> <span className="faint">used, {formatBytes(freeBytes)} free</span>
      </p>
      <div className="disk-bar" aria-hidden>
        {parts.map(
          ({ label, tone, bytes }) => bytes > 0 && <span key={label} data-tone={tone} style={{ flexGrow: bytes }} />,
        )}
      </div>
      <ul>
        {parts.map(({ label, tone, bytes }) => (
          <li key={label} className="line" data-tone={tone}>
            {label} <span className="faint figure">{formatBytes(bytes)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
