import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { hasCode } from '../domain/errors.ts';
import { loadSkills } from './skills/catalog.ts';
import { findTestCommand } from './project-commands.ts';
import { refuseLinks } from './text/links.ts';
import { loadWorkflows } from './workflows/catalog.ts';

const WORKFLOW_NAME = 'build-and-check';
const SKILL_NAME = 'house-rules';

const SKILL = `---
name: ${SKILL_NAME}
description: How changes are made in this project.
---

- Read the code around a change first, and follow its naming, layout and handling of errors.
- Make the smallest change that does the whole job. Leave unrelated code as it is.
- Cover new behaviour with a test that fails without it.
- When a check fails, fix the cause. Never weaken or skip a test to make it pass.
- Ask when the task can be read in two ways that lead to different work.
- End with what you changed, how you verified it, and what you left undone.
`;

function workflowText(testCommand: string | null): string {
  const check = [
    '- id: test',
    '  name: Test',
    `  command: ${testCommand ?? 'your test command'}`,
    '  # On failure the output goes back to the agent, at most twice.',
    '  onFail: { retry: build, max: 2 }',
  ];
  const lines = testCommand ? check : ['No test command was found. Name yours, and uncomment the step.', ...check];
  return `# skein run --workflow ${WORKFLOW_NAME} "<task>"
name: ${WORKFLOW_NAME}
description: An agent makes the change${testCommand ? ', and mends it until the tests pass' : ''}.
steps:
  - id: build
    name: Build
    skill: ${SKILL_NAME}
    prompt: '{{task}}'

${lines.map((line) => `  ${testCommand ? '' : '# '}${line}\n`).join('')}`;
}

export interface InitResult {
  /** Paths from the project's root. */
  created: string[];
  kept: string[];
  testCommand: string | null;
}

/** Writes a starter workflow and skill. It neither overwrites a file nor hides one of the same name in another folder. */
export async function initProject(root: string): Promise<InitResult> {
  const result: InitResult = { created: [], kept: [], testCommand: findTestCommand(root) };
  // With the project as home, the user's own skills stay out: a teammate would not have them.
  const { skills } = await loadSkills(root, { HOME: root });
  const { workflows, invalid } = await loadWorkflows(root, skills);
  const starters = [
    {
      path: `.skein/workflows/${WORKFLOW_NAME}.yaml`,
      text: workflowText(result.testCommand),
      namesake: [...workflows, ...invalid].find(({ name }) => name === WORKFLOW_NAME)?.file,
    },
    {
      path: `.skein/skills/${SKILL_NAME}.md`,
      text: SKILL,
      namesake: skills.find(({ name }) => name === SKILL_NAME)?.file,
    },
  ];
  const wanted = starters.filter(({ namesake }) => !namesake);
  refuseLinks(...wanted.flatMap(({ path }) => [join(root, '.skein'), join(root, dirname(path))]));
  for (const { path, text, namesake } of starters) {
    if (namesake) result.kept.push(relative(root, namesake));
    else result[(await createFile(join(root, path), text)) ? 'created' : 'kept'].push(path);
  }
  return result;
}

async function createFile(file: string, text: string): Promise<boolean> {
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}
