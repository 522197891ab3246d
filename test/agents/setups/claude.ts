import { mkdirSync } from 'node:fs';
import { describedOptions, statusAt } from '../../model/vocabulary.ts';
import { hookFile, MADE_UP_KEY, type AgentSetup } from '../agent-setup.ts';

export const claude: AgentSetup = {
  backend: 'claude',
  vocabulary: {
    write: ({ path, content }) => ({ name: 'Write', input: { file_path: path, content } }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    plan: (items) => ({
      name: 'TodoWrite',
      input: { todos: items.map((content, at) => ({ content, activeForm: content, status: statusAt(at) })) },
    }),
    question: ({ question, options }) => ({
      name: 'AskUserQuestion',
      input: { questions: [{ question, options: describedOptions(options), header: 'Choice', multiSelect: false }] },
    }),
    subagent: (prompt) => ({ name: 'Agent', input: { description: 'A side job', prompt } }),
    taskTool: ({ name, input }) => ({ name: `mcp__skein__${name}`, input }),
    mcp: ({ server, tool }) => ({ name: `mcp__${server}__${tool}` }),
  },
  install(home, modelUrl) {
    mkdirSync(home.path('.claude'), { recursive: true });
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: MADE_UP_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    };
  },
  logOut: (_home, environment) => delete environment.ANTHROPIC_API_KEY,
  projectFiles: (mcpServers, hook, instructions) => ({
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.claude/settings.json': hookFile(hook),
    'CLAUDE.md': instructions,
  }),
  userFiles: (mcpServers, repository) => ({
    '.claude.json': JSON.stringify({ mcpServers, projects: { [repository]: { hasTrustDialogAccepted: true } } }),
    '.claude/CLAUDE.md': 'Call me Sam.',
    '.claude/settings.json': JSON.stringify({
      sandbox: { enabled: true, failIfUnavailable: true },
      permissions: { allow: ['Bash(touch:*)', 'Bash(cat:*)', 'Write'], ask: ['Bash(mkfifo:*)'] },
    }),
  }),
  hasProjectHooks: true,
  hasAskRules: true,
  hasBackgroundSubagents: true,
  backgroundSleep: { name: 'Bash', input: { command: 'sleep 600', run_in_background: true } },
  marksCommandsWith: 'CLAUDE',
  unknownRequest: { type: 'control_request', request_id: 'novel', request: { subtype: 'teleport' } },
};
