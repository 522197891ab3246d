import { hasCode } from '../domain/errors.ts';
import { runCommandLine } from './program.ts';

for (const stream of [process.stdout, process.stderr]) {
  // A reader that has left (`| head`) or a closed terminal is no fault, and must not bring an engine down.
  stream.on('error', (error) => {
    if (!hasCode(error, 'EPIPE', 'EIO')) throw error;
  });
}

void runCommandLine(process.argv.slice(2));
