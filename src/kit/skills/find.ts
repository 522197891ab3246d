import { SkeinError } from '../../domain/errors.ts';
import type { Skill } from '../../domain/workflow.ts';
import { didYouMean, quoted } from '../text/suggest.ts';

export function unknownSkillMessage(skills: readonly Skill[], name: string): string {
  const names = skills.map((skill) => skill.name);
  return `There is no skill named ${quoted(name)}.${didYouMean(name, names) || ' `skein skills list` shows them all.'}`;
}

export function findSkill(skills: readonly Skill[], name: string): Skill {
  const skill = skills.find((each) => each.name === name);
  if (!skill) throw new SkeinError('not_found', unknownSkillMessage(skills, name));
  return skill;
}
