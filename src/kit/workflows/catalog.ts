import { basename, join, parse } from 'node:path';
import { SkeinError } from '../../domain/errors.ts';
import { describeProblem, type Problem } from '../../domain/problem.ts';
import type { Skill, Workflow } from '../../domain/workflow.ts';
import { KIT_FOLDERS, listFolder } from '../folders.ts';
import { didYouMean, quoted } from '../text/suggest.ts';
import { problemOf } from '../text/user-file.ts';
import { plainStep } from './plain-step.ts';
import type { WorkflowFile } from './read-workflow.ts';

export const DEFAULT_WORKFLOW_NAME = 'quick-task';

const MAX_FILES_IN_FOLDER = 500;

const BUILT_IN: Workflow[] = [
  {
    name: DEFAULT_WORKFLOW_NAME,
    description: 'One agent works on the task.',
    file: null,
    steps: [plainStep('task', 'Task')],
  },
];

export interface LoadedWorkflows {
  workflows: Workflow[];
  invalid: { name: string | null; file: string }[];
  problems: Problem[];
}

/** A file claims its name even when it is invalid, so that a task never runs on a workflow the user has replaced. */
export async function loadWorkflows(
  root: string,
  skills: readonly Skill[] | (() => Promise<readonly Skill[]>),
): Promise<LoadedWorkflows> {
  let loading: Promise<readonly Skill[]> | undefined;
  const loadSkills = (): Promise<readonly Skill[]> =>
    (loading ??= typeof skills === 'function' ? skills() : Promise.resolve(skills));

  const loaded: LoadedWorkflows = { workflows: [], invalid: [], problems: [] };
  const claimed = new Set<string>();
  for (const kit of KIT_FOLDERS) {
    const folder = join(root, kit, 'workflows');
    const files = await readFolder(folder, loadSkills).catch((error: unknown): WorkflowFile[] => [
      { file: folder, name: null, workflow: null, problems: [problemOf(folder, error)] },
    ]);
    for (const { name, file, workflow, problems } of files.map((each) => refuseNamesake(each, files))) {
      loaded.problems.push(...problems);
      if (!workflow) loaded.invalid.push({ name, file });
      else if (!claimed.has(workflow.name)) loaded.workflows.push(workflow);
    }
    for (const file of files) claimed.add(claimOf(file));
  }
  loaded.workflows.unshift(...BUILT_IN.filter(({ name }) => !claimed.has(name)));
  return loaded;
}

export function findWorkflow({ workflows, invalid, problems }: LoadedWorkflows, name: string): Workflow {
  const workflow = workflows.find((each) => each.name === name);
  if (workflow) return workflow;

  const files = invalid.filter((each) => claimOf(each) === name).map(({ file }) => file);
  const errors = problems.filter(({ source, severity }) => severity === 'error' && files.includes(source));
  if (errors.length > 0) {
    throw new SkeinError(
      'invalid',
      [`The workflow ${quoted(name)} is invalid:`, ...errors.map(describeProblem)].join('\n'),
    );
  }
  const hint = didYouMean(name, [...workflows, ...invalid].map(claimOf)) || ' `skein workflows list` shows them all.';
  throw new SkeinError('invalid', `There is no workflow named ${quoted(name)}.${hint}`);
}

/** Where a file's name cannot be read, the name of the file is the best guess. */
function claimOf({ name, file }: { name: string | null; file: string | null }): string {
  return name ?? parse(file ?? '').name;
}

async function readFolder(folder: string, skills: () => Promise<readonly Skill[]>): Promise<WorkflowFile[]> {
  const entries = (await listFolder(folder)).filter(({ name }) => /\.ya?ml$/i.test(name));
  if (entries.length === 0) return [];
  if (entries.length > MAX_FILES_IN_FOLDER) throw new Error(`The folder has over ${MAX_FILES_IN_FOLDER} workflows.`);
  const { readWorkflow } = await import('./read-workflow.ts');
  return Promise.all(entries.map(({ name }) => readWorkflow(join(folder, name), skills)));
}

/** Between two files of one folder there is no order that a user would expect, so neither is picked. */
function refuseNamesake(one: WorkflowFile, all: readonly WorkflowFile[]): WorkflowFile {
  const other = all.find((each) => each !== one && each.name !== null && each.name === one.name);
  if (!other) return one;
  const message = `${basename(other.file)} has the name ${quoted(one.name)} too. Rename one of the two.`;
  const problem: Problem = { source: one.file, line: null, severity: 'error', message };
  return { ...one, workflow: null, problems: [...one.problems, problem] };
}
