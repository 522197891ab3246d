import { pathToFileURL } from 'node:url';
import type { SessionOptions } from '../backend.ts';
import { declarationsOf } from '../common/additions.ts';
import type { Protocol } from '../common/cli-session.ts';
import { isLeaderBridge } from '../common/leader-bridge.ts';
import { lendFile } from '../common/lend-file.ts';
import { parseConfig, serversIn } from '../common/project-config.ts';
import { withInstructions } from '../common/project-files.ts';
import { texts, wire } from '../common/wire.ts';
import { restrictsTools } from '../tool-policy.ts';
import { converse } from './conversation.ts';
import { dialect } from './dialect.ts';
import { supplyIgnoreFile } from './ignore-file.ts';
import { pluginSource } from './plugin.ts';
import { SERVE, Server } from './server.ts';

const CONFIG_FILES = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'];
/** OpenCode reads the first that there is. */
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];

export async function prepare(options: SessionOptions): Promise<Protocol> {
  const { environment, runProjectConfig } = options;
  const server = new Server();
  const variables = {
    ...server.variables,
    OPENCODE_PURE: '0',
    OPENCODE_ENABLE_QUESTION_TOOL: '1',
    // A turn would end while such a subagent still worked.
    OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: '0',
    ...(!runProjectConfig && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    // Before it loads any plugin, it waits for a download into its config folders that ours does not need.
    npm_config_fetch_retries: '0',
  };
  const [servers] = await Promise.all([projectServers(options), runProjectConfig && supplyIgnoreFile(options.cwd)]);
  const changed = [...Object.keys(variables), 'OPENCODE_CONFIG_CONTENT'];
  const plugin = pluginSource({
    guarded: restrictsTools(options),
    tools: declarationsOf(options.taskTools),
    servers,
    restored: Object.fromEntries(changed.map((name) => [name, environment[name] ?? null])),
  });
  return {
    dialect,
    args: SERVE,
    variables: { ...variables, OPENCODE_CONFIG_CONTENT: JSON.stringify(await configWith(options, plugin)) },
    converse: (link) => converse(options, server, servers, link),
  };
}

/** What is laid over the user's config files, for this process alone. */
async function configWith(options: SessionOptions, plugin: string): Promise<object> {
  const own = parseConfig(options.environment.OPENCODE_CONFIG_CONTENT ?? '');
  if (own === null) throw new Error('OPENCODE_CONFIG_CONTENT is not a JSON object');
  const pluginFile = lendFile(options, 'skein.js', plugin);
  // The `system` of a prompt would be lost when the conversation is summarised.
  const instructionFile = lendFile(options, 'task.md', await instructionsOf(options));
  const runsProjectTools = options.runProjectConfig && !restrictsTools(options);
  return {
    ...own,
    plugin: [own.plugin ?? [], pathToFileURL(pluginFile).href].flat(),
    instructions: [...texts(own.instructions), instructionFile],
    experimental: { ...wire(own.experimental), continue_loop_on_deny: true },
    // The engine keeps checkpoints.
    snapshot: false,
    // These run the project's programs after an edit, and pass no hook.
    ...(!runsProjectTools && { formatter: false, lsp: false }),
  };
}

async function instructionsOf({ systemPrompt, cwd, runProjectConfig }: SessionOptions): Promise<string> {
  for (const name of runProjectConfig ? [] : INSTRUCTION_FILES) {
    const extended = await withInstructions(systemPrompt, cwd, [name]);
    if (extended !== systemPrompt) return extended;
  }
  return systemPrompt;
}

async function projectServers(options: SessionOptions): Promise<string[]> {
  const entries = (await Promise.all(CONFIG_FILES.map((file) => serversIn(options, file, 'mcp')))).flat();
  // An entry with neither a command nor an address only adjusts another, which may be the user's.
  const defined = new Map(entries.filter(([, { command, url }]) => command || url));
  return [...defined].flatMap(([name, { command }]) => (isLeaderBridge(name, { args: command }) ? [] : [name]));
}
