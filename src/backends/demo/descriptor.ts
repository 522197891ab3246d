import type { Workflow } from '../../domain/workflow.ts';
import { plainStep } from '../../kit/workflows/plain-step.ts';
import type { Backend } from '../backend.ts';
import { EVERY_CAPABILITY } from '../common/capabilities.ts';
import { CHECK_COMMAND } from './check.ts';

const ownWorkflow: Workflow = {
  name: 'demo',
  description: 'A scripted agent writes a file, fails a check once and repairs it. No model is called.',
  file: null,
  steps: [
    plainStep('write', 'Write (demo)'),
    {
      id: 'check',
      name: 'Check (demo)',
      kind: 'check',
      command: CHECK_COMMAND,
      heavy: false,
      resultScope: 'stage',
      onFail: { retry: 'write', max: 2, retryOn: [] },
    },
  ],
};

export const demo: Backend = {
  id: 'demo',
  label: 'Demo (scripted, no model)',
  cli: null,
  can: {
    ...EVERY_CAPABILITY,
    images: false,
    efforts: false,
    tokens: false,
    cost: false,
    subagents: false,
    taskTools: false,
    projectMcp: false,
    pinnedHooks: false,
  },
  ownWorkflow,
  ownsVariable: () => false,
  load: async () => (await import('./driver.ts')).driver,
};
