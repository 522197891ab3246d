import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { HtmlToTextOptions } from 'html-to-text';
import { SkeinError } from '../../../domain/errors.ts';
import { KeyedMutex } from '../../../system/keyed-mutex.ts';
import { unlessAborted } from '../../../system/unless-aborted.ts';

const TIMEOUT_MS = 15_000;
const MAX_HEAP_MB = 256;
const MAX_DEPTH = 200;

const turns = new KeyedMutex();

/** In a thread, one page at a time: a large or oddly nested page takes seconds, in which no task could move. */
export function htmlToText(html: string, options: HtmlToTextOptions, signal: AbortSignal): Promise<string> {
  const converted = turns.run('', async () => {
    signal.throwIfAborted();
    // The bundle has it beside every chunk; from source, it is beside this file.
    const program = ['html.cjs', 'html-main.ts']
      .map((name) => join(import.meta.dirname, name))
      .find((path) => existsSync(path));
    const worker = new Worker(program ?? '', {
      workerData: [html, { wordwrap: false, limits: { maxDepth: MAX_DEPTH }, ...options }],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    try {
      const [text] = (await once(worker, 'message', {
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      })) as [string];
      return text;
    } catch (cause) {
      throw new SkeinError('too_large', 'The page could not be turned into text. fetch_url shows its source.', {
        cause,
      });
    } finally {
      void worker.on('error', () => {}).terminate();
    }
  });
  return unlessAborted(converted, signal);
}
