import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MADE_UP_KEY, type AgentSetup } from '../agent-setup.ts';

const PACKAGES = realpathSync(join(import.meta.dirname, '..', 'node_modules'));
/** It unpacks over 200 MB of itself before its first run, so all tests share one copy. */
const UNPACKED = join(PACKAGES, '.cache', 'copilot');

export const copilot: AgentSetup = {
  backend: 'copilot',
  vocabulary: {
    write: ({ path, content }) => ({ name: 'create', input: { path, file_text: content } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'A command' } }),
    subagent: (prompt) => ({
      name: 'task',
      input: { name: 'side-job', description: 'A side job', agent_type: 'general-purpose', prompt, mode: 'background' },
    }),
    taskTool: ({ name, input }) => ({ name: `skein-${name}`, input }),
    mcp: ({ server, tool }) => ({ name: `${server}-${tool}` }),
  },
  install(home, modelUrl) {
    home.write({ '.copilot/config.json': '{ "firstLaunchAt": "2026-01-01T00:00:00.000Z" }\n' });
    const variables = {
      COPILOT_PKG_CACHE_HOME: UNPACKED,
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: MADE_UP_KEY,
      COPILOT_MODEL: 'gpt-5-mini',
    };
    if (!existsSync(join(UNPACKED, 'pkg'))) {
      const env = { ...variables, HOME: home.root, PATH: dirname(process.execPath) };
      execFileSync(join(PACKAGES, '.bin', 'copilot'), ['--no-auto-update', '--help'], { env, cwd: home.root });
    }
    return variables;
  },
  logOut(_home, environment) {
    for (const name of ['COPILOT_OFFLINE', 'COPILOT_PROVIDER_BASE_URL', 'COPILOT_PROVIDER_API_KEY']) {
      delete environment[name];
    }
  },
  // It cannot be kept from running a project's hooks, so an untrusted project that has any is refused.
  projectFiles: (mcpServers, _hook, instructions) => ({
    '.mcp.json': JSON.stringify({ mcpServers }),
    'AGENTS.md': instructions,
  }),
  userFiles: (mcpServers, repository) => ({
    '.copilot/mcp-config.json': JSON.stringify({ mcpServers }),
    '.copilot/settings.json': JSON.stringify({ trustedFolders: [dirname(repository)] }),
    '.copilot/copilot-instructions.md': 'Call me Sam.',
  }),
  writesOnlyInFoldersThatExist: true,
  hasBackgroundSubagents: true,
  marksCommandsWith: 'COPILOT',
  unknownRequest: { jsonrpc: '2.0', id: 0, method: 'teleport' },
};
