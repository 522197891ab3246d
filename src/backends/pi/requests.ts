import type { SessionHost, SessionOptions } from '../backend.ts';
import { rule, type Additions } from '../common/additions.ts';
import { askQuestions, toQuestion } from '../common/ask.ts';
import { unsupported } from '../common/peer.ts';
import { callTaskTool } from '../common/task-tools.ts';
import { amount, parseJson, text, texts, wire, type Wire } from '../common/wire.ts';
import { askApproval } from '../guard.ts';
import { NAMES } from './extension.ts';
import { usesOf } from './tools.ts';

/** Answers a dialog: one of our own extension's, or one that the user's extensions put to the user. */
export async function answerDialog(
  options: SessionOptions,
  additions: Additions,
  dialog: Wire,
  withdrawn: AbortSignal,
): Promise<object> {
  if (dialog.title !== NAMES.tool && dialog.title !== NAMES.guard) return askUser(options.host, dialog, withdrawn);
  const { name, input } = wire(parseJson(text(dialog.placeholder)));
  const outcome = await (dialog.title === NAMES.tool
    ? callTaskTool(options.taskTools, name, input)
    : rule(options, usesOf(text(name), wire(input), additions), withdrawn));
  return { value: JSON.stringify(outcome) };
}

async function askUser(host: SessionHost, dialog: Wire, withdrawn: AbortSignal): Promise<object> {
  // pi does not say when it stops waiting.
  const timeout = Math.ceil(amount(dialog.timeout));
  const over = timeout ? AbortSignal.any([withdrawn, AbortSignal.timeout(timeout)]) : withdrawn;
  switch (dialog.method) {
    case 'confirm': {
      const [subject, detail] = [text(dialog.title), text(dialog.message) || undefined];
      return {
        confirmed: (await askApproval(host, { kind: 'approval', action: 'tool', subject, detail }, over)) === null,
      };
    }
    case 'select':
    case 'input':
    case 'editor': {
      const question = [text(dialog.title), text(dialog.prefill)].filter(Boolean).join('\n\n');
      const choices = texts(dialog.options).map((label) => ({ label }));
      const [value] = (await askQuestions(host, [toQuestion({ question, options: choices })], over)) ?? [];
      // An extension takes whatever comes back from a list for one of its choices.
      const valid = value !== undefined && (dialog.method !== 'select' || texts(dialog.options).includes(value));
      return valid ? { value } : { cancelled: true };
    }
    default:
      throw unsupported(text(dialog.method));
  }
}
