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
export const BACKEND_NAMES: readonly string[] = [...Object.keys(CLI_LABELS), 'native', 'demo'];
