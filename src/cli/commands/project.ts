import type { Command } from 'commander';
import { Deriver } from '../derive.ts';
import type { Invocation } from '../invocation.ts';
import { paint } from '../terminal/output.ts';
import { table, type Column } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';
import { describeFindings } from '../views/findings.ts';
import { describeProblems } from '../views/problems.ts';

const NAME: Column<{ name: string }> = { title: 'NAME', cell: ({ name }) => asLine(name) };
const DESCRIPTION: Column<{ description: string }> = {
  title: 'DESCRIPTION',
  cell: ({ description }) => asLine(description),
  flexible: true,
};
const FILE: Column<{ file: string | null }> = {
  title: 'FILE',
  cell: ({ file }) => paint('dim', asLine(file ?? 'built in')),
  optional: true,
};

export function define(program: Command, invocation: Invocation): void {
  const top = new Deriver(program, invocation);
  top.routine('init', 'projects.init', {
    print: ({ created, kept, testCommand }) => [
      ...created.map((file) => `${paint('green', 'created')} ${asLine(file)}`),
      ...kept.map((file) => `${paint('dim', 'kept   ')} ${asLine(file)}`),
      testCommand === null ? 'No test command was found.' : `The test command is: ${asLine(testCommand)}`,
    ],
  });

  const workflows = program.command('workflows').description("List the project's workflows");
  new Deriver(workflows, invocation).routine('list', 'workflows.list', {
    print: ({ items, problems }) => [
      ...table(
        [
          NAME,
          { title: 'STEPS', cell: ({ steps }) => asLine(steps.map(({ id }) => id).join(' → ')), flexible: true },
          DESCRIPTION,
          FILE,
        ],
        items,
      ),
      ...describeProblems(problems),
    ],
  });

  const skills = program.command('skills').description("List the project's skills");
  new Deriver(skills, invocation).routine('list', 'skills.list', {
    print: ({ items, problems }) => [
      ...(items.length > 0
        ? table([NAME, DESCRIPTION, FILE], items)
        : [`No skills. ${invocation.suggest('init')} writes one.`]),
      ...describeProblems(problems),
    ],
  });

  top.routine('doctor', 'doctor', {
    print: ({ ready, findings }) => [
      ...describeFindings(findings),
      '',
      ready
        ? paint('green', 'Ready.')
        : `No real agent can run yet. For a demo: ${invocation.suggest('run --backend demo "…"')}`,
    ],
  });
}
