import { clockTime } from '../../domain/clock-time.ts';
import type { OutputOf } from '../../operations/table.ts';
import type { Choice } from '../ui/controls.tsx';

/** Each value is a list of names for a task's `account`, joined by commas. Without a backend, those of every one. */
export function accountChoices({ items, pools }: OutputOf<'accounts.list'>, backend?: string): Choice[] {
  const usable = items.filter((account) => account.enabled && account.backend === (backend ?? account.backend));
  const any = {
    value: usable.map(({ id }) => id).join(),
    label: `Any of ${usable.map(({ label }) => label).join(', ')}`,
  };
  return [
    ...usable.map(({ id, blockedUntil }) => ({
      value: id,
      label: blockedUntil ? `${id} (out until ${clockTime(Date.parse(blockedUntil), Date.now())})` : id,
    })),
    ...(backend && usable.length > 1 ? [any] : []),
    ...Object.keys(pools).map((name) => ({ value: name, label: `${name} (pool)` })),
  ];
}
