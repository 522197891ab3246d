import { describeGrant } from '../../domain/sandbox-words.ts';
import type { Grant } from '../../domain/sandbox.ts';
import { shellWord } from '../../domain/shell-word.ts';
import { paint } from '../terminal/output.ts';
import { asText } from '../terminal/text.ts';

/** Nothing that an agent has printed can end the quotes. Text that a terminal would not show as it is gets no command. */
export function describeRemedy(grant: Grant, taskId = '<id>'): string[] {
  const { kind, value } = grant;
  const word = shellWord(value);
  const command = `skein sandbox allow --task ${taskId} ${kind} ${value.startsWith('-') ? '-- ' : ''}${word}`;
  const offer = asText(`  To let it ${describeGrant(grant)}`);
  return asText(command) === command ? [offer, `    ${paint('cyan', command)}`] : [];
}
