import { MACHINE_OPERATIONS } from './machine.ts';
import { PROJECT_OPERATIONS } from './projects.ts';
import { TASK_OPERATIONS } from './tasks.ts';

/** All that it takes to run a task. An engine starts with these alone, since schemas take time to build. */
export const FIRST_OPERATIONS = { ...MACHINE_OPERATIONS, ...PROJECT_OPERATIONS, ...TASK_OPERATIONS };
