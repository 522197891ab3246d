import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/folder-with.ts';
import { readProjectFile } from './project-files.ts';

test('follows a link within the project, and reads neither what lies outside it nor a pipe', async () => {
  const root = folderWith({
    secret: 'token',
    'project/real': 'rules',
    'project/inside': { link: 'real' },
    'project/outside': { link: '../secret' },
    'project/pipe': { pipe: true },
  });
  const contents = ['inside', 'outside', 'pipe', 'missing'].map((name) => readProjectFile(`${root}/project`, name));
  expect(await Promise.all(contents)).toEqual(['rules', null, null, null]);
});
