import { z } from 'zod';
import type { ValueType } from './text/value-types.ts';

/** The agent CLIs, each by the name that its makers give it. The id is also its command. */
export const CLI_LABELS = {
  claude: 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  pi: 'pi',
  copilot: 'GitHub Copilot CLI',
  gemini: 'Gemini CLI',
  devin: 'Devin CLI',
  qwen: 'Qwen Code',
} as const;

/** The names that a user's file may give. Whether a backend is there to run is for the engine to say. */
const BACKEND_NAMES: readonly string[] = [...Object.keys(CLI_LABELS), 'native', 'demo'];

/** Sets the user's own agents apart, so that no later backend of ours can take one's name. */
export const ADDED_PREFIX = 'acp:';
export const ADDED_NAME = '[a-z][a-z0-9-]{0,39}';

export const BACKEND_NAME: RegExp = new RegExp(`^(?:${BACKEND_NAMES.join('|')}|${ADDED_PREFIX}${ADDED_NAME})$`);

export const backendName: ValueType<string> = {
  expected: `one of ${BACKEND_NAMES.join(', ')}, or ${ADDED_PREFIX}<name>`,
  schema: z.string().trim().toLowerCase().regex(BACKEND_NAME),
  choices: BACKEND_NAMES,
};
