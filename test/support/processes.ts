import { execFileSync } from 'node:child_process';

/** The command lines of living processes that hold this text. Tests give their own processes a word to be found by. */
export function processesWith(word: string): string[] {
  const lines = execFileSync('ps', ['-axww', '-o', 'state=,command='], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => line.includes(word) && !line.startsWith('Z'));
}
