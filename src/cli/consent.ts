import { SkeinError } from '../domain/errors.ts';
import type { Invocation } from './invocation.ts';

/** Returns only if the user has said yes, by `--yes` or at the terminal. */
export async function requireConsent(
  invocation: Invocation,
  yes: boolean | undefined,
  question: string,
): Promise<void> {
  if (yes) return;
  if (!invocation.canAsk) throw new SkeinError('invalid', `${question} Confirm with --yes.`);
  const { promptToConfirm } = await import('./terminal/prompts.ts');
  if (!(await promptToConfirm(question))) throw new SkeinError('forbidden', 'Not confirmed, so nothing was changed');
}
