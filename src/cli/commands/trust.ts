import { Option, type Command } from 'commander';
import { SkeinError } from '../../domain/errors.ts';
import type { ProjectDetail } from '../../domain/reports.ts';
import { requireConsent } from '../consent.ts';
import type { Invocation } from '../invocation.ts';
import { paint, report, say } from '../terminal/output.ts';
import { asLine, asText, indent } from '../terminal/text.ts';
import { describeProblems } from '../views/problems.ts';
import { settingValue } from '../views/setting-value.ts';

interface TrustFlags {
  yes?: true;
  revoke?: true;
  withoutSandbox?: 'ask' | 'allow';
}

const WITHOUT_SANDBOX = {
  ask: 'Where no sandbox works, each command of an agent needs your approval.',
  allow: 'Where no sandbox works, agents in this project run commands unconfined, without asking.',
};

export function define(program: Command, invocation: Invocation): void {
  program
    .command('trust')
    .description("Let the project's files, as they are now, loosen safety")
    .option('-y, --yes', 'Do not ask')
    .option('--revoke', 'Withdraw trust')
    .addOption(
      new Option('--without-sandbox <choice>', 'Whether commands need approval where no sandbox works')
        .choices(Object.keys(WITHOUT_SANDBOX))
        .conflicts('revoke'),
    )
    .action(async (flags: TrustFlags) => {
      const { id } = await invocation.openProject();
      const [project, outcome] = await decide(invocation, id, flags);
      report(project, () => say(...describeProblems(project.problems), outcome));
    });
}

async function decide(
  invocation: Invocation,
  project: string,
  { yes, revoke, withoutSandbox }: TrustFlags,
): Promise<[ProjectDetail, outcome: string]> {
  if (withoutSandbox) {
    return [await invocation.call('projects.update', { project, withoutSandbox }), WITHOUT_SANDBOX[withoutSandbox]];
  }
  if (revoke)
    return [await invocation.call('projects.update', { project, trustedDigest: null }), 'Trust is withdrawn.'];

  const detail = await invocation.call('projects.get', { project });
  const { digest, trusted, loosening } = detail.trust;
  if (digest === null) return [detail, 'This project asks for nothing that needs trust.'];
  say(
    `${asLine(detail.root)} asks for:`,
    ...loosening.map(({ key, value, file }) =>
      indent(`${paint('bold', asLine(key))}: ${settingValue(value)}\n  ${paint('dim', asText(file))}`),
    ),
  );
  if (trusted) return [detail, 'All of it is trusted already.'];
  await requireConsent(invocation, yes, 'Trust this, until any of it changes?');
  // The digest of what was shown, so that an edit made meanwhile is not trusted with it.
  const updated = await invocation.call('projects.update', { project, trustedDigest: digest });
  if (!updated.trust.trusted)
    throw new SkeinError('conflict', 'Not trusted: a file has changed or cannot be read. Look again.');
  return [updated, 'Trusted.'];
}
