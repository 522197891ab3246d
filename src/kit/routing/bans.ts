import type { Lane, Never, Routing, Row } from './schema.ts';

const SECURITY_WORKFLOWS = new Set(['security-review.yaml', 'release.yaml', 'release-prep.yaml', 'deploy.yaml']);

export interface Ban {
  code: string;
  message: string;
}

/** The row and those that it narrows, nearest first. A loop is cut where it closes. */
export function lineageOf({ rows }: Routing, row: Row): Row[] {
  const lineage = new Set([row]);
  for (const { narrows } of lineage) lineage.add(rows.find(({ id }) => id === narrows) ?? row);
  return [...lineage];
}

export function runsSecurityWorkflow({ workflows }: Row): boolean {
  return workflows.some((workflow) => SECURITY_WORKFLOWS.has(workflow));
}

export function isSecurityRow(routing: Routing, row: Row): boolean {
  return lineageOf(routing, row).some((each) => each.class === 'security-and-release' || runsSecurityWorkflow(each));
}

export function conditionsOf({ why: _why, ...conditions }: Never): Array<[string, string | boolean]> {
  return Object.entries(conditions);
}

/** What keeps a lane from judging: each as words that complete "is". */
export function weaknessesOf({ tier, local, advisoryOnly }: Lane): string[] {
  return [tier === 'cheap' && 'a cheap lane', local && 'a local lane', advisoryOnly && 'advisory only'].filter(
    (words) => words !== false,
  );
}

/** Why the file forbids this lane on this row. A second opinion does no work, so the bans on authors pass it by. */
export function bansOn(routing: Routing, row: Row, [id, lane]: [string, Lane], isSecondOpinion: boolean): Ban[] {
  const bans: Ban[] = [];
  const ban = (code: string, words: string): number => bans.push({ code, message: `"${id}" ${words}` });
  const facts: Record<string, unknown> = { ...lane, lane: id };
  const never = row.never?.find((entry) => {
    const conditions = conditionsOf(entry);
    return conditions.length > 0 && conditions.every(([key, value]) => facts[key] === value);
  });
  if (never && !isSecondOpinion) ban('never', `matches a never entry of the row${never.why ? `: ${never.why}` : ''}`);
  if (row.writes && lane.local && !isSecondOpinion) ban('local-never-writes', 'is local, and the row writes');

  const isSecurity = isSecurityRow(routing, row);
  const onlyReads = !row.writes && !row.runsCode;
  const isExcused = lane.fullShellReviews && !row.writes && (isSecurity || row.class === 'review');
  if ((isSecurity || onlyReads) && !lane.enforcesToolLimits && !isExcused) {
    ban('tool-limits', `enforces no tool limits, which a ${isSecurity ? 'security' : 'reading'} row needs`);
  }
  if (isSecurity) for (const weakness of weaknessesOf(lane)) ban('security-minimum', `is ${weakness}`);
  return bans;
}
