import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { SkeinError } from '../../domain/errors.ts';
import type { Skill } from '../../domain/workflow.ts';
import { findSkill } from '../../kit/skills/find.ts';
import { isFolderSkill } from '../../kit/skills/scan.ts';
import { isWithin, resolveLinks } from '../../system/paths.ts';
import { defineTool } from './define.ts';
import { Path } from './files/locate.ts';
import { withFile } from './files/pinned.ts';
import { decode, readWhole } from './files/text-file.ts';
import { listed, startOf } from './text.ts';

const MAX_SKILLS = 300;
const MAX_DESCRIPTION_CHARACTERS = 300;
const traits = { kind: 'read', policy: 'Skill', effect: 'reads' } as const;

/** The user's own skills lie in folders that the sandbox hides, so read_file cannot reach what they refer to. */
async function readBeside(skill: Skill, name: string): Promise<string> {
  const folder = resolveLinks(dirname(skill.file));
  const file = resolveLinks(resolve(folder, name));
  if (!isFolderSkill(basename(skill.file)) || !isWithin(folder, file)) {
    throw new SkeinError('forbidden', `${name} is not in this skill's folder.`);
  }
  // The folder may have been swapped for a link since the skills were listed.
  await withFile(join(folder, basename(skill.file)), (main) => main.stat());
  const content = decode(await withFile(file, readWhole));
  if (content === null) throw new SkeinError('invalid', `${name} is not text.`);
  return content.text;
}

export const SKILL_TOOLS = [
  defineTool({
    ...traits,
    name: 'list_skills',
    description: 'List the skills: instructions for particular kinds of work.',
    input: {},
    async run(_, { workbench }) {
      const lines = (await workbench.skills()).map(
        ({ name, description }) => `${name}: ${startOf(description, MAX_DESCRIPTION_CHARACTERS)}`,
      );
      return listed(lines, MAX_SKILLS, 'There are no skills.');
    },
  }),
  defineTool({
    ...traits,
    name: 'read_skill',
    description: 'Read a skill, or a file in its folder.',
    input: { name: z.string(), file: Path.optional() },
    async run({ name, file }, { workbench }) {
      const skill = findSkill(await workbench.skills(), name);
      return file === undefined ? `[${skill.file}]\n${skill.body}` : readBeside(skill, file);
    },
  }),
];
