import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, SAVED_AS, type Files } from '../../../test/support/folder-with.ts';
import { findSkill } from './find.ts';
import { loadSkills } from './catalog.ts';

const OWN = 'repo/.skein/skills';

async function load(files: Files) {
  const HOME = folderWith(files);
  const { skills, problems } = await loadSkills(join(HOME, 'repo'), { HOME });
  const bodies = Object.fromEntries(skills.map(({ name, body }) => [name, body]));
  return { skills, bodies, messages: problems.map(({ source, message }) => `${relative(HOME, source)}: ${message}`) };
}

test('each folder is searched, and wins over those after it', async () => {
  const inProject = ['.skein', '.xezar', '.ai', '.agents', '.claude', '.codex', '.cursor', '.opencode'];
  const folders = [...inProject.map((name) => `repo/${name}`), '.agents', '.claude'];
  const files = folders.flatMap((folder, n) => [n, n + 1].map((name) => [`${folder}/skills/${name}.md`, folder]));
  expect(Object.values((await load(Object.fromEntries(files))).bodies)).toEqual([folders[0], ...folders]);
});

test('a skill is named by its front matter, its file, or the folder of its SKILL.md', async () => {
  const { bodies } = await load({
    [`${OWN}/a.md`]: '---\nname: given # why\n---\n1',
    [`${OWN}/1/2/3/4/Deep.MD`]: '2',
    [`${OWN}/1/2/3/4/5/too-deep.md`]: '',
    [`${OWN}/pack/SKILL.md`]: '3',
    [`${OWN}/pack/material.md`]: '',
    [`${OWN}/pack/more/material.md`]: '',
    [`${OWN}/notes.txt`]: '',
    [`${OWN}/.#a.md`]: { link: 'an editor' },
  });
  expect(bodies).toEqual({ given: '1', Deep: '2', pack: '3' });
});

test.each(Object.entries(SAVED_AS))('a file with %s gives the same', async (_, save) => {
  const { skills } = await load({
    [`${OWN}/a.md`]: save('---\nname: é\ndescription: d\ninteractive: True\n---\none\ntwo\n'),
  });
  expect(skills).toMatchObject([{ name: 'é', description: 'd', interactive: true, body: 'one\ntwo' }]);
});

test("a project's links cannot reach a private file", async () => {
  const { bodies, messages } = await load({
    'private/diary.md': 'secret',
    'repo-private/plan.md': 'secret',
    'repo/.env': 'secret',
    'repo/.claude': { link: '../private' },
    'private/skills/draft.md': 'secret',
    [`${OWN}/file.md`]: { link: '../../../private/diary.md' },
    [`${OWN}/folder`]: { link: '../../../private' },
    [`${OWN}/pack/SKILL.md`]: { link: '../../../../repo-private/plan.md' },
    [`${OWN}/env.md`]: { link: '../../.env' },
  });
  expect(bodies).toEqual({});
  expect(messages).toEqual(Array(5).fill(expect.stringContaining('so it is skipped')));
});

test("links within the project, to the user's skills, and of the user's own are followed", async () => {
  const loaded = await load({
    'repo/docs/style.md': '1',
    [`${OWN}/inside.md`]: { link: '../../docs/style.md' },
    '.agents/skills/shared/SKILL.md': '2',
    [`${OWN}/alias`]: { link: '../../../.agents/skills/shared' },
    'dotfiles/mine.md': '3',
    '.claude/skills': { link: '../dotfiles' },
  });
  expect(loaded).toMatchObject({ bodies: { inside: '1', alias: '2', shared: '2', mine: '3' }, messages: [] });
});

test('loops, pipes and bad files cost only themselves', async () => {
  const { bodies, messages } = await load({
    [`${OWN}/again`]: { link: '.' },
    [`${OWN}/good.md`]: 'text',
    [`${OWN}/huge.md`]: 'x'.repeat(2 ** 20 + 1),
    [`${OWN}/loop.md`]: { link: 'loop.md' },
    [`${OWN}/open.md`]: '---\nname: x',
    [`${OWN}/pipe.md`]: { pipe: true },
  });
  expect(Object.keys(bodies)).toEqual(['good', 'open']);
  const expected = [/loop.md: .*nowhere/, /huge.md: .*over 1024 KiB/, /open.md: No `---`/, /pipe.md: .*not a regular/];
  expect(messages).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('an unknown name gets a suggestion', async () => {
  const { skills } = await load({ [`${OWN}/house-rules.md`]: 'text' });
  expect(findSkill(skills, 'house-rules').body).toBe('text');
  expect(() => findSkill(skills, 'House_Rule')).toThrow('Did you mean "house-rules"?');
});
