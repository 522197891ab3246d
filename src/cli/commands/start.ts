import type { Command } from 'commander';
import { SkeinError } from '../../domain/errors.ts';
import { setUpBoard, withBoardFlags, type BoardFlags } from '../board/board-flags.ts';
import { openBrowser, signInLink } from '../board/cockpit-link.ts';
import { joinEngine } from '../board/join.ts';
import type { Invocation } from '../invocation.ts';
import { paint, report, say } from '../terminal/output.ts';

export function define(program: Command, invocation: Invocation): void {
  withBoardFlags(
    program.command('start').description('Open the cockpit and watch its tasks; what bare `skein` does'),
  ).action(async (flags: BoardFlags) => joinEngine(invocation, await setUpBoard(invocation, flags)));
  program
    .command('open')
    .description('Open the cockpit, or one task, in a signed-in browser')
    .argument('[id]', 'The id of a task')
    .option('--no-open', 'Print the link, which works once, instead of opening it')
    .action((id: string | undefined, { open }: { open: boolean }) => openCockpit(invocation, id, open));
}

async function openCockpit(invocation: Invocation, id: string | undefined, inBrowser: boolean): Promise<void> {
  const { url } = (await invocation.connect()).address;
  await (id === undefined ? invocation.openProject() : invocation.call('tasks.get', { id }));
  const page = id === undefined ? '/' : `/tasks/${id}`;
  const { code, expiresAt } = await invocation.call('links.create', {});
  const link = signInLink(url, code, page);
  if (!inBrowser) return report({ url: link, expiresAt }, () => say(link));
  const instead = `${invocation.suggest('open --no-open')} prints a link instead.`;
  if (!(await openBrowser(link))) throw new SkeinError('unavailable', `No browser could be opened. ${instead}`);
  report({ url: url + page }, () => say(`Opening ${url}${page}`, paint('dim', instead)));
}
