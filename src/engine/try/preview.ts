import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Child } from '../../system/child.ts';

const PROBE_EVERY_MS = 150;

/**
 * The address of a dev command's pages, once it answers. The name differs from the cockpit's 127.0.0.1, so that a
 * browser keeps the two apart as sites, and it also finds a server that listens on ::1 alone.
 */
export async function untilServing(child: Child, port: number, signal: AbortSignal): Promise<string> {
  const url = `http://localhost:${(await child.reach?.(port)) ?? port}/`;
  while (!(await answers(url, signal))) await sleep(PROBE_EVERY_MS, null, { signal });
  return url;
}

/** A connection is no proof: the way into a closed network accepts one before anything listens inside. */
function answers(url: string, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    request(url, { method: 'HEAD', agent: false, signal }, (response) => (response.destroy(), resolve(true)))
      .on('error', () => resolve(false))
      .end();
  });
}
