import type { ReactNode } from 'react';

const NEARLY_SPENT = 0.8;

interface MeterProps {
  name: string;
  /** From 0 to 1, or null if it is unknown. */
  share: number | null;
  stale?: boolean;
  words: string;
}

export function Meter({ name, share, stale = false, words }: MeterProps): ReactNode {
  const used = Math.min(share ?? 0, 1);
  const tone = used === 1 ? 'bad' : used >= NEARLY_SPENT ? 'warn' : 'accent';
  return (
    <div className="meter" data-tone={tone} data-stale={stale} data-unknown={share === null}>
      <span className="clip" title={name}>
        {name}
      </span>
      <span className="faint">{words}</span>
      <Bar share={used} />
    </div>
  );
}

export function Bar({ share }: { share: number }): ReactNode {
  return (
    <svg className="bar" aria-hidden>
      {share > 0 && <rect width={`${Math.max(share * 100, 0.6)}%`} height="100%" />}
    </svg>
  );
}
