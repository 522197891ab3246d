import type { Question } from '../../domain/request.ts';
import type { SessionHost } from '../backend.ts';
import { text, wires, type Wire } from './wire.ts';

/** Both CLIs write a question in this shape. */
export function toQuestion({ question, header, multiSelect, options }: Wire): Question {
  return {
    question: text(question) || 'The agent needs an answer',
    header: text(header) || undefined,
    multiSelect: multiSelect === true,
    options: wires(options)
      .filter(({ label }) => text(label) !== '')
      .map(({ label, description }) => ({ label: text(label), description: text(description) || undefined })),
  };
}

/** One answer for each question, or null if there will be none. */
export async function askQuestions(
  host: SessionHost,
  questions: Question[],
  withdrawn: AbortSignal,
): Promise<string[] | null> {
  const answer = questions.length > 0 ? await host.ask({ kind: 'question', questions }, withdrawn) : null;
  return answer?.kind === 'question' ? questions.map((_, index) => answer.answers[index] ?? '') : null;
}
