import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../test/support/folder-with.ts';
import { initProject } from './init.ts';
import { loadSkills } from './skills/catalog.ts';
import { findWorkflow, loadWorkflows } from './workflows/catalog.ts';

const WORKFLOW = '.skein/workflows/build-and-check.yaml';
const SKILL = '.skein/skills/house-rules.md';

test.each([
  [
    { 'go.mod': '' },
    'go test ./...',
    [{ skill: 'house-rules' }, { command: 'go test ./...', onFail: { retry: 'build' } }],
  ],
  [{}, null, [{ skill: 'house-rules' }]],
])('in %j, what it writes loads without a problem', async (files, testCommand, steps) => {
  const root = folderWith(files);
  expect(await initProject(root)).toEqual({ created: [WORKFLOW, SKILL], kept: [], testCommand });
  const loaded = await loadWorkflows(root, (await loadSkills(root, { HOME: root })).skills);
  expect(loaded.problems).toEqual([]);
  expect(findWorkflow(loaded, 'build-and-check').steps).toMatchObject(steps);
});

test('it neither overwrites a file nor hides a namesake', async () => {
  const root = folderWith({ [WORKFLOW]: 'name: mine', '.claude/skills/house-rules/SKILL.md': 'mine' });
  expect(await initProject(root)).toMatchObject({
    created: [],
    kept: [WORKFLOW, '.claude/skills/house-rules/SKILL.md'],
  });
  expect(readFileSync(join(root, WORKFLOW), 'utf8')).toBe('name: mine');
});

test('it writes nothing through a link', async () => {
  const outside = folderWith();
  await expect(initProject(folderWith({ '.skein/skills': { link: outside } }))).rejects.toThrow('symbolic link');
  expect(readdirSync(outside)).toEqual([]);
});
