import { Cpu, Gauge, UserRound, Wallet } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall } from '../data/use-call.ts';
import { named, Picker } from '../ui/controls.tsx';
import { accountChoices } from '../usage/account-choices.ts';
import type { Setup } from './use-setup.ts';

/** Who does the work, who pays and how much. While the options are folded, only what was chosen shows. */
export function RouteOptions({ setup, unfolded }: { setup: Setup; unfolded: boolean }): ReactNode {
  const { model, effort, account, budget } = setup.choices;
  return (
    <>
      {(unfolded || model || effort) && <ModelOptions setup={setup} />}
      {(unfolded || account) && <AccountOption setup={setup} />}
      {(unfolded || budget !== undefined) && (
        <label className="chip" title="Stop and ask at this many dollars, or at “500k tokens”">
          <Wallet />
          <input
            aria-label="Budget"
            placeholder="Budget"
            style={{ width: `${Math.max(6, String(budget ?? '').length + 1)}ch` }}
            value={budget ?? ''}
            onChange={({ target }) => setup.choose({ budget: target.value.trim() ? target.value : undefined })}
          />
        </label>
      )}
    </>
  );
}

function AccountOption({ setup: { projectId, backend, choices, choose } }: { setup: Setup }): ReactNode {
  const { data } = useCall('accounts.list', projectId === undefined ? null : { project: projectId });
  const offered = data ? accountChoices(data, backend?.id) : [];
  const value = choices.account?.join() ?? '';
  if (value === '' && offered.length < 2) return null;
  return (
    <Picker
      label="Account"
      icon={UserRound}
      value={value}
      choices={[
        { value: '', label: 'Default account' },
        ...offered,
        ...named(value && !offered.some((choice) => choice.value === value) ? [value] : []),
      ]}
      onPick={(names) => choose({ account: names ? names.split(',') : undefined })}
    />
  );
}

/** Listing models can start the backend's program, so it waits until they are shown. */
function ModelOptions({ setup: { projectId, backend, choices, choose } }: { setup: Setup }): ReactNode {
  const input = backend?.state === 'ready' ? { project: projectId, backend: backend.id } : null;
  const models = useCall('backends.models', input).data?.items ?? [];
  const { model = '', effort = '' } = choices;
  const current = models.find(({ id }) => id === model);
  const efforts = [...(current?.efforts ?? models.flatMap((other) => other.efforts)), ...(effort ? [effort] : [])];

  return (
    <>
      <Picker
        label="Model"
        icon={Cpu}
        value={model}
        choices={[
          { value: '', label: 'Default model' },
          ...models.map(({ id, label }) => ({ value: id, label })),
          ...named(model && !current ? [model] : []),
        ]}
        onPick={(id) => choose({ model: id || undefined, effort: undefined })}
      />
      {efforts.length > 0 && (
        <Picker
          label="Effort"
          icon={Gauge}
          value={effort}
          choices={[{ value: '', label: 'Default effort' }, ...named(efforts)]}
          onPick={(level) => choose({ effort: level || undefined })}
        />
      )}
    </>
  );
}
