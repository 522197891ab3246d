import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Environment } from '../../src/system/child.ts';

/** Holds the pinned `claude` and `codex`, after `npm ci --prefix test/agents`. */
export const AGENT_BIN: string = join(import.meta.dirname, 'node_modules', '.bin');

export const MADE_UP_KEY = 'made-up-key-for-tests';

/** Sets up both CLIs in `home` to talk to the scripted model and to nothing else. Returns their whole environment. */
export function scratchAgents(home: string, modelUrl: string): Environment {
  for (const folder of ['.claude', '.codex']) mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(
    join(home, '.codex', 'config.toml'),
    `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
  );
  return {
    HOME: home,
    LANG: 'C.UTF-8',
    PATH: [AGENT_BIN, dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(delimiter),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    OPENAI_API_KEY: MADE_UP_KEY,
  };
}
