import { setTimeout as sleep } from 'node:timers/promises';
import type { Landing } from '../../domain/landing.ts';
import type { Invocation } from '../invocation.ts';
import { LiveRegion } from '../terminal/live-region.ts';
import { paint, say } from '../terminal/output.ts';
import { cut } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';
import { lastLines } from '../views/landing.ts';

const LIVE_LINES = 8;
const PAUSE_MS = 50;

/** Shows a landing's test while it runs, and gives the landing as it is afterwards. */
export async function followLanding(invocation: Invocation, started: Landing): Promise<Landing> {
  let landing = started;
  let said: string | null = null;
  const region = new LiveRegion(({ columns, spinner }) => {
    const output = lastLines(landing.output, LIVE_LINES).map((line) => paint('dim', `  ${line}`));
    const lines = [`${paint('cyan', spinner)} ${asLine(landing.reason ?? '')}`, ...output];
    return { lines: lines.map((line) => cut(line, columns)), moving: true };
  });
  if (invocation.onTerminal) region.open();
  try {
    while (landing.state === 'testing') {
      const purpose = landing.reason?.split(': ', 1)[0] ?? null;
      if (!invocation.onTerminal && purpose !== said) say(asLine((said = purpose) ?? ''));
      await sleep(PAUSE_MS);
      landing = await invocation.call('landings.get', { landing: landing.id, since: landing.version });
    }
    return landing;
  } finally {
    if (invocation.onTerminal) region.close();
  }
}
