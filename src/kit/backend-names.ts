/** The names that a user's file may give. Whether a backend is there to run is for the engine to say. */
export const BACKEND_NAMES = [
  'claude',
  'codex',
  'opencode',
  'pi',
  'copilot',
  'gemini',
  'devin',
  'qwen',
  'native',
  'demo',
] as const;
