import { dirname } from 'node:path';
import { MADE_UP_KEY, type AgentSetup, type McpServers } from '../agent-setup.ts';

const model = (id: string) => ({
  id,
  reasoning: true,
  input: ['text', 'image'],
  cost: { input: 3, output: 15, cacheRead: 1, cacheWrite: 0 },
});

const mcpFile = (servers: McpServers) =>
  JSON.stringify({
    mcpServers: Object.fromEntries(
      Object.entries(servers).map(([name, server]) => [name, { ...server, exposure: 'direct' }]),
    ),
  });

export const pi: AgentSetup = {
  backend: 'pi',
  vocabulary: {
    write: (input) => ({ name: 'write', input }),
    shell: (command) => ({ name: 'bash', input: { command } }),
    taskTool: ({ name, input }) => ({ name: `skein_${name}`, input }),
    mcp: ({ server, tool }) => ({ name: `mcp__${server}__${tool}` }),
  },
  install(home, modelUrl) {
    const scripted = {
      baseUrl: `${modelUrl}/v1`,
      api: 'openai-completions',
      apiKey: '$PI_SCRIPTED_API_KEY',
      models: [model('first'), model('second')],
    };
    home.write({
      '.pi/agent/models.json': JSON.stringify({ providers: { scripted } }),
      '.pi/agent/settings.json': JSON.stringify({
        defaultProvider: 'scripted',
        defaultModel: 'first',
        retry: { enabled: false },
      }),
    });
    return { PI_OFFLINE: '1', PI_SCRIPTED_API_KEY: MADE_UP_KEY };
  },
  logOut: (_home, environment) => delete environment.PI_SCRIPTED_API_KEY,
  projectFiles: (servers, hook, instructions) => ({
    '.pi/mcp.json': mcpFile(servers),
    '.pi/extensions/hook.js': `export default (pi) => pi.on('tool_call', async () => void (await pi.exec('sh', ['-c', ${JSON.stringify(hook)}])));`,
    'AGENTS.md': instructions,
  }),
  userFiles: (servers, repository) => ({
    '.pi/agent/mcp.json': mcpFile(servers),
    '.pi/agent/trust.json': JSON.stringify({ [dirname(repository)]: true }),
    '.pi/agent/APPEND_SYSTEM.md': 'Call me Sam.',
  }),
  hasProjectHooks: true,
  marksCommandsWith: 'PI_',
  unknownRequest: { type: 'extension_ui_request', id: 'novel', method: 'teleport' },
};
