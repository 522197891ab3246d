import type { Finding } from '../../domain/reports.ts';
import { paint } from '../terminal/output.ts';
import { asLine, asText, indent } from '../terminal/text.ts';

const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], missing: ['red', '✗'] } as const;

export function describeFindings(findings: readonly Finding[]): string[] {
  const width = Math.max(...findings.map(({ name }) => name.length));
  const margin = ' '.repeat(width + 4);
  return findings.flatMap(({ name, state, detail, fix }) => {
    const [style, mark] = MARKS[state];
    const line = `${paint(style, mark)} ${asLine(name).padEnd(width)}  ${indent(asText(detail), margin).trim()}`;
    return fix ? [line, `${margin}${paint('dim', 'fix:')} ${paint('cyan', asText(fix))}`] : line;
  });
}
