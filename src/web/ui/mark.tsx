import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './controls.tsx';

export interface MarkStyle {
  icon: LucideIcon;
  tone: Tone;
}

export const RUNNING: MarkStyle = { icon: LoaderCircle, tone: 'busy' };

/** An icon that stands for a state. Its shape and its name carry the meaning as well as its colour. */
export function Mark({ icon: Icon, tone, label }: MarkStyle & { label: string }): ReactNode {
  const className = Icon === RUNNING.icon ? 'toned spin' : 'toned';
  // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an inline SVG takes its colour from the theme
  return <Icon className={className} data-tone={tone} role="img" aria-label={label} />;
}

export function Spinner(): ReactNode {
  return <Mark {...RUNNING} label="Running" />;
}
