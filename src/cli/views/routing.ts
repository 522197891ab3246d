import type { Offer, RowAnswer } from '../../domain/row-answer.ts';
import { conditionsOf } from '../../kit/routing/bans.ts';
import type { Routing } from '../../kit/routing/schema.ts';

function offerLine(name: string, { id, runner, model, logins }: Offer): string {
  return `${name}=${id} runner=${runner} model=${model}${logins.length > 0 ? ` logins=${logins.join(',')}` : ''}`;
}

/** The `name=value` lines that leaders of xezar projects are written to read. */
export function rowLines(row: RowAnswer): string[] {
  const head = `row=${row.id} class=${row.class} writes=${row.writes}`;
  if (row.handledBy !== null) return [head, `handled-by=${row.handledBy}`];
  const { availability: known } = row;
  return [
    head,
    ...row.workflows.map((workflow) => `workflow=${workflow}`),
    `availability=${known.verified ? `verified checkedAt=${known.checkedAt}` : `unverified reason=${known.reason}`}`,
    ...row.removed.map(({ id, reason }) => `removed=${id} reason=${reason}`),
    ...(row.wait === null ? [] : [`wait=${row.wait}`]),
    ...row.lanes.flatMap((lane) => [
      offerLine('lane', lane),
      ...(lane.byEscalation ? [`escalation-eligible=${lane.id}`] : []),
    ]),
    ...row.secondOpinions.map((lane) => `${offerLine('second-opinion', lane)} when=${lane.when}`),
    ...row.escalations.map((lane) => `${offerLine('escalation', lane)} by=hand`),
    ...row.also.map((id) => `also=${id}`),
    ...(row.dispatchChecks === null ? [] : [`dispatch-checks=${row.dispatchChecks.join(',')}`]),
    ...row.outOfQuota.map(({ lane, login, until }) => `out-of-quota=${lane} login=${login} until=${until}`),
  ];
}

/** All that it takes to tell which row a piece of work belongs to, and no lanes. */
export function rowIndex({ tieRule, noMatch, lookAlikes, rows }: Routing): object {
  return {
    tieRule,
    noMatch,
    lookAlikes,
    rows: rows.map(({ id, title, trigger, narrows }) => ({ id, title, trigger, narrows })),
  };
}

/** No cell can hold a bar, since each is a checked name. */
export function markdownTable({ rows }: Routing): string[] {
  const lines = rows.map(({ id, class: kind, writes, handledBy, lanes, never = [] }) => {
    const bans = never.map((entry) =>
      conditionsOf(entry)
        .map((condition) => condition.join('='))
        .join('+'),
    );
    return `| ${[id, kind, writes, handledBy ? `handled by ${handledBy}` : lanes.join(', '), bans.join('; ') || '–'].join(' | ')} |`;
  });
  return ['| row | class | writes | lanes, in order | never |', '|---|---|---|---|---|', ...lines];
}
