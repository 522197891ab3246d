import { CornerDownRight, Split } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTaskStore } from '../data/task-store.ts';
import { Picker, Toggle } from '../ui/controls.tsx';
import type { Setup } from './use-setup.ts';

const COUNTS = [1, 2, 3, 4].map((count) => ({
  value: String(count),
  label: count === 1 ? 'One attempt' : `${count} variants`,
}));
const MAX_PARENTS = 30;
const MAX_TITLE_CHARACTERS = 40;

export function KinOptions({ setup, unfolded }: { setup: Setup; unfolded: boolean }): ReactNode {
  const { choices, choose, backends = [] } = setup;
  const { variants = 1, after, afterLanding = false } = choices;
  const tasks = useTaskStore((store) => store.tasks);
  const parents = [...tasks.values()]
    .filter(
      ({ id, project, branch, shelf, landed }) =>
        id === after || (project === setup.projectId && branch && shelf === 'active' && !landed),
    )
    .toSorted((a, b) => b.createdAt.localeCompare(a.createdAt))
    .slice(0, MAX_PARENTS);
  const agents = backends.filter(({ state, isDemo }) => state === 'ready' && !isDemo).slice(0, variants);
  const isMixed = choices.backend?.includes(',') ?? false;

  return (
    <>
      {(unfolded || variants > 1) && (
        <Picker
          label="Variants"
          icon={Split}
          value={String(variants)}
          choices={COUNTS}
          onPick={(count) =>
            choose({ variants: count === '1' ? undefined : Number(count), ...(isMixed && { backend: undefined }) })
          }
        />
      )}
      {agents.length > 1 && (
        <Toggle
          label={`Across ${agents.map(({ label }) => label).join(', ')}`}
          on={isMixed}
          onToggle={(on) =>
            choose({
              backend: on ? agents.map(({ id }) => id).join(',') : undefined,
              model: undefined,
              effort: undefined,
            })
          }
        />
      )}
      {((unfolded && parents.length > 0) || after) && (
        <Picker
          label="After"
          icon={CornerDownRight}
          value={after ?? ''}
          choices={[
            { value: '', label: 'Start at once' },
            ...parents.map(({ id, title }) => ({ value: id, label: `After ${title.slice(0, MAX_TITLE_CHARACTERS)}` })),
          ]}
          onPick={(id) =>
            choose({ after: id || undefined, afterLanding: undefined, base: undefined, withChanges: undefined })
          }
        />
      )}
      {after && (
        <Toggle
          label="Once it has landed"
          on={afterLanding}
          onToggle={(on) => choose({ afterLanding: on || undefined })}
        />
      )}
    </>
  );
}
