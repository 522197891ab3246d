import { HOOK_COMMAND } from '../common/hook-relay.ts';
import { LONGEST_WAIT_SECONDS } from '../guard.ts';

export const GUARD_SETTINGS: readonly string[] = [
  'features.hooks=true',
  `hooks.PreToolUse=[{hooks=[{type="command",command=${JSON.stringify(HOOK_COMMAND)},timeout=${LONGEST_WAIT_SECONDS}}]}]`,
  // What is typed into a running command passes no hook.
  'features.unified_exec_tty=false',
];
