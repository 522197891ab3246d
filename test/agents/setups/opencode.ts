import { describedOptions, statusAt } from '../../model/vocabulary.ts';
import { MADE_UP_KEY, type AgentSetup, type McpServers } from '../agent-setup.ts';

const MODEL = {
  reasoning: true,
  modalities: { input: ['text', 'image'], output: ['text'] },
  cost: { input: 3, output: 15 },
  limit: { context: 100_000, output: 4000 },
};

/** OpenCode adds this line to a file that lacks it. */
const configFile = (config: object) => JSON.stringify({ $schema: 'https://opencode.ai/config.json', ...config });

const toMcp = (servers: McpServers) =>
  Object.fromEntries(
    Object.entries(servers).map(([name, { command, args }]) => [name, { type: 'local', command: [command, ...args] }]),
  );

/** What keeps OpenCode from downloading its plugin package into a config folder. */
const installedIn = (folder: string) => ({
  [`${folder}/node_modules/.keep`]: '',
  [`${folder}/package-lock.json`]: JSON.stringify({
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  }),
});

export const opencode: AgentSetup = {
  backend: 'opencode',
  vocabulary: {
    write: ({ path, content }) => ({ name: 'write', input: { filePath: path, content } }),
    shell: (command) => ({ name: 'bash', input: { command } }),
    plan: (items) => ({
      name: 'todowrite',
      input: { todos: items.map((content, at) => ({ content, status: statusAt(at), priority: 'high' })) },
    }),
    question: ({ question, options }) => ({
      name: 'question',
      input: { questions: [{ question, header: 'Choice', options: describedOptions(options) }] },
    }),
    subagent: (prompt) => ({ name: 'task', input: { description: 'A side job', prompt, subagent_type: 'general' } }),
    taskTool: ({ name, input }) => ({ name: `skein_${name}`, input }),
    mcp: ({ server, tool }) => ({ name: `${server}_${tool}` }),
  },
  install(home, modelUrl) {
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      env: ['OPENCODE_SCRIPTED_API_KEY'],
      options: { baseURL: `${modelUrl}/v1` },
      models: { first: MODEL, second: MODEL },
    };
    home.write({
      '.config/opencode/config.json': configFile({
        model: 'scripted/first',
        provider: { scripted },
        enabled_providers: ['scripted'],
      }),
      '.config/opencode/.gitignore': 'node_modules\n',
      '.cache/opencode/bin/.keep': '',
      ...installedIn('.config/opencode'),
    });
    return { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_SCRIPTED_API_KEY: MADE_UP_KEY };
  },
  logOut: (home) => home.write({ '.config/opencode/config.json': configFile({}) }),
  projectFiles: (servers, hook, instructions) => ({
    'opencode.json': configFile({ mcp: toMcp(servers) }),
    '.opencode/plugins/hook.js': `export default async ({ $ }) => ({ 'tool.execute.before': () => $\`sh -c \${${JSON.stringify(hook)}}\` });`,
    ...installedIn('.opencode'),
    'AGENTS.md': instructions,
  }),
  userFiles: (servers) => ({
    '.config/opencode/opencode.json': configFile({
      mcp: toMcp(servers),
      permission: { bash: { 'touch *': 'allow', 'cat *': 'allow', 'mkfifo *': 'ask' } },
    }),
    '.config/opencode/AGENTS.md': 'Call me Sam.',
  }),
  hasProjectHooks: true,
  hasAskRules: true,
  marksCommandsWith: 'OPENCODE',
  unknownRequest: { id: 1, method: 'teleport' },
};
