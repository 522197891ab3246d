import { Bot, Flag, Folder, GitBranch, Shield, SlidersHorizontal, Workflow } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { BackendStatus, ProjectDetail } from '../../domain/reports.ts';
import type { SandboxProfile } from '../../domain/sandbox.ts';
import { Button, named, Picker, Toggle, type Choice } from '../ui/controls.tsx';
import { lazy } from '../ui/lazy.tsx';
import { pickProject, type Setup } from './use-setup.ts';
import { KinOptions } from './kin-options.tsx';

const PRIORITIES: Choice[] = [
  { value: '10', label: 'High priority' },
  { value: '0', label: 'Normal priority' },
  { value: '-10', label: 'Low priority' },
];
const PROFILES: Array<Choice & { value: SandboxProfile }> = [
  { value: 'readonly', label: 'Read-only' },
  { value: 'isolated', label: 'Isolated copy' },
  { value: 'offline', label: 'Offline' },
  { value: 'workspace', label: 'Workspace sandbox' },
  { value: 'none', label: 'No sandbox' },
];
const BACKEND_STATES: Record<BackendStatus['state'], string> = {
  ready: '',
  'logged-out': ' (logged out)',
  missing: ' (not installed)',
  broken: ' (not working)',
};

const RouteOptions = lazy(() => import('./route-options.tsx').then((options) => options.RouteOptions), {
  inline: true,
});

/** The rarer options stay folded, except those that differ from the default: nothing unusual is sent unseen. */
export function Options({ setup }: { setup: Setup }): ReactNode {
  const { projects = [], project, workflows, backends, backend, choices, choose } = setup;
  const [unfolded, unfold] = useState(false);
  const workflow = choices.workflow ?? project?.defaults.workflow;

  return (
    <>
      {setup.projectId && (
        <Picker
          label="Project"
          icon={Folder}
          value={setup.projectId}
          choices={projects.map(({ id, name, missing }) => ({
            value: id,
            label: missing ? `${name} (missing)` : name,
          }))}
          onPick={pickProject}
        />
      )}
      {workflow && (
        <Picker
          label="Workflow"
          icon={Workflow}
          value={workflow}
          choices={named([...workflows.map(({ name }) => name), workflow])}
          onPick={(name) => choose({ workflow: name })}
        />
      )}
      {backends && (
        <Picker
          label="Backend"
          icon={Bot}
          value={backend?.id ?? ''}
          choices={[
            ...(backend ? [] : [{ value: '', label: 'No agent', disabled: true }]),
            ...backends.map(({ id, label, state }) => ({ value: id, label: label + BACKEND_STATES[state] })),
          ]}
          onPick={(id) => choose({ backend: id, model: undefined, effort: undefined, account: undefined })}
        />
      )}
      {(unfolded || choices.model || choices.effort || choices.account || choices.budget) && (
        <RouteOptions setup={setup} unfolded={unfolded} />
      )}
      {project?.git && <GitOptions setup={setup} project={project} unfolded={unfolded} />}
      {project && (unfolded || choices.sandbox) && (
        <Picker
          label="Sandbox"
          icon={Shield}
          value={choices.sandbox ?? project.defaults.sandbox}
          choices={PROFILES}
          onPick={(picked) =>
            choose({
              sandbox: PROFILES.find(({ value }) => value === picked && value !== project.defaults.sandbox)?.value,
            })
          }
        />
      )}
      {project?.git && (choices.worktree ?? project.defaults.worktree) && (
        <KinOptions setup={setup} unfolded={unfolded} />
      )}
      {(unfolded || choices.priority !== undefined) && (
        <Picker
          label="Priority"
          icon={Flag}
          value={String(choices.priority ?? 0)}
          choices={PRIORITIES}
          onPick={(priority) => choose({ priority: Number(priority) || undefined })}
        />
      )}
      {project && (
        <Button
          label="More options"
          icon={SlidersHorizontal}
          iconOnly
          pressed={unfolded}
          onPress={() => unfold(!unfolded)}
        />
      )}
    </>
  );
}

function GitOptions({
  setup,
  project,
  unfolded,
}: {
  setup: Setup;
  project: ProjectDetail;
  unfolded: boolean;
}): ReactNode {
  const { choices, choose } = setup;
  const { worktree = project.defaults.worktree, withChanges = false } = choices;
  const defaultBase = project.defaults.base ?? 'HEAD';

  return (
    <>
      {worktree && (
        <Picker
          label="Base branch"
          icon={GitBranch}
          value={choices.base ?? defaultBase}
          choices={named([defaultBase, ...project.branches])}
          onPick={(base) => choose({ base: base === defaultBase ? undefined : base })}
        />
      )}
      {(unfolded || !worktree) && (
        <Toggle
          label="Worktree"
          on={worktree}
          onToggle={(on) => choose({ worktree: on, base: undefined, withChanges: undefined })}
        />
      )}
      {worktree && (unfolded || withChanges) && (
        <Toggle
          label="Uncommitted changes"
          on={withChanges}
          onToggle={(on) => choose({ withChanges: on || undefined })}
        />
      )}
    </>
  );
}
