import wrapAnsi from 'wrap-ansi';
import { indent } from './text.ts';

const NARROWEST_PARAGRAPH = 20;

/** Breaks a line of prose between words at the terminal's edge, keeping its indent. */
export function wrapProse(line: string): string {
  const margin = /^ */.exec(line)?.[0] ?? '';
  const width = process.stdout.columns - margin.length;
  return width >= NARROWEST_PARAGRAPH && line.length > width ? indent(wrapAnsi(line, width), margin) : line;
}
