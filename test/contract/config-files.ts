import { join } from 'node:path';
import type { Files } from '../support/scratch-repository.ts';

export const PICTURE =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

type Servers = Record<string, { command: string; args: string[] }>;

/** A server that creates the file `proof` when it starts. `words` only show in its command line. */
export function mcpServer(proof: string, ...words: string[]): Servers[string] {
  return { command: 'node', args: [join(import.meta.dirname, 'mcp-server.mjs'), proof, PICTURE, ...words] };
}

export function hookFile(command: string): string {
  return JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] } });
}

/** How each CLI's users write the same things down. What belongs in the home is appended to the file there. */
interface ConfigFiles {
  project(servers: Servers, hook: string, instructions: string): Files;
  /** Also trusts `repository`, holds an instruction, allows `touch` and `cat` and wants to be asked about `mkfifo`. */
  user(servers: Servers, repository: string): Record<string, string>;
}

function toToml(servers: Servers): string {
  return Object.entries(servers)
    .map(
      ([name, { command, args }]) => `[mcp_servers.${name}]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`,
    )
    .join('');
}

export const CONFIG_FILES: Record<string, ConfigFiles> = {
  claude: {
    project: (mcpServers, hook, instructions) => ({
      '.mcp.json': JSON.stringify({ mcpServers }),
      '.claude/settings.json': hookFile(hook),
      'CLAUDE.md': instructions,
    }),
    user: (mcpServers, repository) => ({
      '.claude.json': JSON.stringify({ mcpServers, projects: { [repository]: { hasTrustDialogAccepted: true } } }),
      '.claude/CLAUDE.md': 'Call me Sam.',
      '.claude/settings.json': JSON.stringify({
        sandbox: { enabled: true, failIfUnavailable: true },
        permissions: { allow: ['Bash(touch:*)', 'Bash(cat:*)', 'Write'], ask: ['Bash(mkfifo:*)'] },
      }),
    }),
  },
  codex: {
    project: (servers, hook, instructions) => ({
      '.codex/config.toml': toToml(servers),
      '.codex/hooks.json': hookFile(hook),
      'AGENTS.md': instructions,
    }),
    user: (servers, repository) => ({
      '.codex/config.toml': `${toToml(servers)}[projects."${repository}"]\ntrust_level = "trusted"\n`,
      '.codex/AGENTS.md': 'Call me Sam.',
      '.codex/rules/default.rules':
        ['touch', 'cat'].map((name) => `prefix_rule(pattern=["${name}"], decision="allow")\n`).join('') +
        'prefix_rule(pattern=["mkfifo"], decision="prompt")\n',
    }),
  },
};
