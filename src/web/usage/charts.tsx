import { useState, type ReactNode } from 'react';
import type { Spent } from '../../domain/spend-words.ts';
import { formatAmount, formatTotal, type Group } from '../../domain/usage-groups.ts';
import { Button } from '../ui/controls.tsx';
import { Bar } from './meter.tsx';

const FIRST_GROUPS = 8;
/** In hundredths of the chart's height. */
const LOWEST_BAR = 1.5;
const UNKNOWN_MARK = 4;

const DAY = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const dayName = (day: Group | undefined): string => (day ? DAY.format(new Date(day.name)) : '');

export function DayChart({ days, measure }: { days: Group[]; measure: keyof Spent }): ReactNode {
  const [pointed, point] = useState<string>();
  const highest = Math.max(...days.map((day) => day[measure]));
  const describe = (day: Group): string => `${dayName(day)}: ${formatTotal(day, measure)}`;
  const current = days.find(({ name }) => name === pointed);
  const used = days.filter((day) => day[measure] > 0 || day.incomplete);

  return (
    <div className="day-chart">
      <p className="faint figure">
        <span>{used.length === 0 ? 'Nothing was used' : highest > 0 && formatAmount(highest, measure)}</span>
        <span>{current && describe(current)}</span>
      </p>
      <svg
        viewBox={`0 0 ${days.length} 100`}
        preserveAspectRatio="none"
        aria-hidden
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && point(undefined)}
      >
        {days.map((day, at) => {
          const height = day[measure] > 0 ? Math.max((day[measure] / highest) * 100, LOWEST_BAR) : 0;
          const column = { x: at + 0.14, width: 0.72 };
          return (
            <g key={day.name} data-pointed={day === current} onPointerEnter={() => point(day.name)}>
              <rect className="day-column" x={at} width={1} height={100} />
              <rect {...column} y={100 - height} height={height} />
              {day.incomplete && (
                <rect
                  className="day-unknown"
                  {...column}
                  y={Math.max(0, 100 - height - UNKNOWN_MARK)}
                  height={UNKNOWN_MARK}
                />
              )}
            </g>
          );
        })}
      </svg>
      <p className="faint">
        <span>{dayName(days[0])}</span>
        {days.some(({ incomplete }) => incomplete) && <span className="day-key">Use not reported</span>}
        <span>{dayName(days.at(-1))}</span>
      </p>
      <ul className="unseen">
        {used.map((day) => (
          <li key={day.name}>{describe(day)}</li>
        ))}
      </ul>
    </div>
  );
}

export function ShareChart({
  title,
  groups,
  measure,
}: {
  title: string;
  groups: Group[];
  measure: keyof Spent;
}): ReactNode {
  const [showsAll, showAll] = useState(false);
  const largest = groups[0]?.[measure] || 1;
  return (
    <figure className="panel" aria-label={title}>
      <h3>{title}</h3>
      {(showsAll ? groups : groups.slice(0, FIRST_GROUPS)).map((group) => (
        <div
          key={group.name}
          className="meter"
          data-tone="accent"
          data-unknown={group.incomplete && group.tokens === 0}
        >
          <span className="clip" title={group.name}>
            {group.name}
          </span>
          <span className="faint figure">{formatTotal(group, measure)}</span>
          <Bar share={group[measure] / largest} />
        </div>
      ))}
      {!showsAll && groups.length > FIRST_GROUPS && (
        <Button label={`Show all ${groups.length}`} look="quiet" onPress={() => showAll(true)} />
      )}
    </figure>
  );
}
