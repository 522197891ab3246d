import type { ReactNode } from 'react';
import { create } from 'zustand';
import { formatDuration } from './format.ts';

const MINUTE_MS = 60_000;

const useNow = create<number>(() => Date.now());
setInterval(() => useNow.setState(Date.now()), MINUTE_MS / 2);

export function Age({ since }: { since: string }): ReactNode {
  const age = useNow() - Date.parse(since);
  return (
    <time
      className="figure"
      dateTime={since}
      // Loading the locale's formats is too slow for a first paint.
      onPointerEnter={({ currentTarget }) => (currentTarget.title = new Date(since).toLocaleString())}
    >
      {age < MINUTE_MS ? 'now' : formatDuration(age)}
    </time>
  );
}
