import { z } from 'zod';
import { PlanItem } from '../../domain/event.ts';
import { defineTool } from './define.ts';

const MAX_ITEMS = 100;

export const plan = defineTool({
  name: 'plan',
  description: 'Show the user your plan for longer work. Send the whole list each time.',
  kind: 'other',
  policy: null,
  effect: 'keeps',
  input: { items: z.array(PlanItem).max(MAX_ITEMS) },
  show: () => ({ subject: '' }),
  run({ items }, { session }) {
    session.host.emit({ type: 'plan', items });
    return `${items.filter(({ status }) => status === 'done').length} of ${items.length} done.`;
  },
});
