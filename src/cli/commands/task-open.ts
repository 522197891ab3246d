import { requireConsent } from '../consent.ts';
import type { Deriver } from '../derive.ts';
import { endAs, environmentWith, runInForeground } from '../foreground.ts';
import type { Invocation } from '../invocation.ts';
import { report } from '../terminal/output.ts';

export function defineOpen(tasks: Deriver, invocation: Invocation): void {
  const summary = "Go on with a settled task's session in the agent's own CLI, which runs outside the sandbox";
  const open = tasks.declare('open', 'tasks.ownCli', { positional: ['id'], summary });
  open.command
    .option('-y, --yes', "Go ahead even if the task has changed that CLI's project settings")
    .action(async () => {
      const command = await invocation.call('tasks.ownCli', await open.input());
      if (invocation.flags().json) return report(command, () => {});
      if (command.changedConfig.length > 0) {
        const question = `This worktree's ${command.changedConfig.join(' and ')} is not what your checkout has, and can make the CLI run programs. Open it anyway?`;
        await requireConsent(invocation, open.command.opts<{ yes?: true }>().yes, question);
      }
      endAs(await runInForeground(command.argv, { cwd: command.cwd, env: environmentWith(command) }, invocation));
    });
}
