import type { Answer, Ask, Request } from '../../domain/request.ts';
import type { Change } from '../../domain/task-machine.ts';
import type { RunContext } from '../run/run-context.ts';

const DECIDE = 'Nobody is there to answer. Decide for yourself, and say what you assumed. This approves nothing.';

/** An autonomous task's answer to an agent's question, while it has any left. An approval never gets one. */
export function ownAnswer(context: RunContext, ask: Ask): Answer | null {
  const { autonomous, ownAnswers } = context.task();
  if (!autonomous || ask.kind !== 'question') return null;
  if (ownAnswers >= context.settings.autonomousAnswers) {
    context.notice('info', 'The agent has decided all the questions that autonomousAnswers allows. This one is yours.');
    return null;
  }
  context.change({ type: 'noted', facts: { ownAnswers: ownAnswers + 1 } });
  return { kind: 'question', answers: ask.questions.map(() => DECIDE) };
}

/** The changes for a question that closed a turn: it is asked, and in an autonomous task answered at once. */
export function closingQuestion(context: RunContext, request: Request): Change[] {
  const answer = ownAnswer(context, request.ask);
  if (answer) context.recorder.record({ type: 'answer', id: request.id, answer });
  return [{ type: 'asked', request: { ...request, answer } }];
}
