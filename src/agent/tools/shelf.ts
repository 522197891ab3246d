import { z } from 'zod';
import type { TaskTool } from '../../backends/backend.ts';
import { allowsTool } from '../../backends/tool-policy.ts';
import { SkeinError } from '../../domain/errors.ts';
import { didYouMean, quoted } from '../../kit/text/suggest.ts';
import { KeyedMutex } from '../../system/keyed-mutex.ts';
import { unlessAborted } from '../../system/unless-aborted.ts';
import { extensionReader, type Extensions } from './added/extensions.ts';
import { belongsTo, MCP_PREFIX, type McpServers } from './added/mcp.ts';
import { CORE_TOOLS, FURTHER_TOOLS } from './catalog.ts';
import { compact, defineTool, foreignTool, type Tool, type ToolSession } from './define.ts';
import { delegateTo } from './delegate.ts';
import { startOf } from './text.ts';
import type { ToolResult } from './tool.ts';

/** OpenAI takes 128 tools in a request. */
const MAX_LOADED = 100;
const MAX_SUMMARY_CHARACTERS = 160;
const LIST_INPUT = { load: z.array(z.string()).optional() };

/** Which tools a session has, and which of them are in its prompt. */
export class Shelf {
  readonly loaded: Set<string>;
  readonly #shared: ToolSession;
  readonly #core: readonly Tool[];
  readonly #further: readonly Tool[];
  readonly #readExtensions: () => Extensions;
  readonly #servers: McpServers;
  readonly #starts = new KeyedMutex();
  #extensions: Extensions | undefined;

  constructor(shared: ToolSession, servers: McpServers, loaded: readonly string[]) {
    this.#shared = shared;
    this.loaded = new Set(loaded);
    this.#servers = servers;
    const traits = { kind: 'other', policy: null, effect: 'keeps' } as const;
    const listTools = defineTool({
      ...traits,
      name: 'list_tools',
      description:
        'List more tools, or load some by name: web search and fetch, background commands, save_memory, skills, ' +
        'move, remove, delegation, diagnostics, extensions, MCP.',
      input: LIST_INPUT,
      run: ({ load = [] }, { signal }) => (load.length > 0 ? this.#load(load, signal) : this.#list()),
    });
    const listExtensions = defineTool({
      ...traits,
      name: 'list_extensions',
      description: 'List the extension manifests, their tools and their faults.',
      input: {},
      run: () => (this.#extensions = this.#readExtensions()).report.join('\n') || 'There are no extensions.',
    });
    this.#core = [...CORE_TOOLS, listTools, ...shared.session.taskTools.map(taskTool)];
    this.#further = [...FURTHER_TOOLS, listExtensions, ...shared.workbench.delegates.map(delegateTo)];
    const isTaken = (name: string): boolean => name.startsWith(MCP_PREFIX) || this.#builtIn(name) !== undefined;
    this.#readExtensions = extensionReader(shared, isTaken);
  }

  offered(): Tool[] {
    return [...this.#core, ...[...this.loaded].flatMap((name) => this.find(name) ?? [])].filter((tool) =>
      this.#allows(tool),
    );
  }

  find(name: string): Tool | undefined {
    return this.#builtIn(name) ?? this.#added().find((tool) => tool.name === name);
  }

  /** A tool that is called by name is loaded by that, so the model need not ask first. */
  async take(name: string, signal: AbortSignal): Promise<Tool> {
    const problems = await this.#startServers([name], signal);
    const tool = problems.length === 0 ? this.find(name) : undefined;
    if (tool === undefined) throw new SkeinError('not_found', problems.join('\n') || this.#unknown(name));
    if (this.#allows(tool)) this.#keep(tool);
    return tool;
  }

  async close(): Promise<void> {
    await this.#starts.run('', () => this.#servers.close());
  }

  #builtIn(name: string): Tool | undefined {
    const isIt = (tool: Tool): boolean => tool.name === name;
    return this.#core.find(isIt) ?? this.#further.find(isIt);
  }

  #added(): Tool[] {
    return [...(this.#extensions ??= this.#readExtensions()).tools, ...this.#servers.tools];
  }

  #available(): Tool[] {
    return [...this.#core, ...this.#further, ...this.#added()].filter((tool) => this.#allows(tool));
  }

  /** Only decides what is shown. The guard has the last word on each call. */
  #allows({ policy }: Tool): boolean {
    const { session } = this.#shared;
    if (policy === null || allowsTool(session, policy)) return true;
    return policy === 'Bash' && (session.allowedTools ?? []).some((entry) => entry.startsWith('Bash('));
  }

  #keep(tool: Tool): boolean {
    if (this.#core.includes(tool) || this.loaded.has(tool.name)) return true;
    if (this.loaded.size < MAX_LOADED) this.loaded.add(tool.name);
    return this.loaded.has(tool.name);
  }

  #startServers(names: readonly string[], signal: AbortSignal): Promise<string[]> {
    if (!names.some((name) => name.startsWith(MCP_PREFIX))) return Promise.resolve([]);
    return this.#starts.run('', () => this.#servers.start(names, signal));
  }

  #unknown(name: string): string {
    const names = this.#available().map((tool) => tool.name);
    return `There is no tool ${quoted(name)}.${didYouMean(name.slice(0, 100), names)} list_tools shows them all.`;
  }

  #list(): string {
    this.#extensions = this.#readExtensions();
    const tools = this.#available();
    const inPrompt = new Set(this.offered());
    const idle = this.#servers.entries.filter(({ prefix }) => !tools.some(({ name }) => belongsTo(prefix, name)));
    return [
      `Loaded: ${[...inPrompt].map(({ name }) => name).join(', ')}`,
      'To use one of these, pass its name in load:',
      ...tools.filter((tool) => !inPrompt.has(tool)).map(summary),
      ...idle.map(({ prefix }) => `${prefix}: An MCP server. Loading it adds its tools.`),
      ...this.#servers.problems,
    ].join('\n');
  }

  async #load(names: readonly string[], signal: AbortSignal): Promise<ToolResult> {
    this.#extensions = this.#readExtensions();
    const problems = await this.#startServers(names, signal);
    const failedToStart = problems.length > 0;
    const tools = this.#available();
    const added: string[] = [];
    for (const name of names) {
      const isServers = name.startsWith(MCP_PREFIX);
      const named = tools.filter((tool) => (isServers ? belongsTo(name, tool.name) : tool.name === name));
      if (named.length === 0 && !(isServers && failedToStart)) {
        problems.push(this.find(name) ? `This step may not use ${name}.` : this.#unknown(name));
      }
      for (const tool of named) {
        if (this.#keep(tool)) added.push(tool.name);
        else problems.push(`${tool.name} is not loaded, since ${MAX_LOADED} others are.`);
      }
    }
    return {
      ok: problems.length === 0,
      text: [...(added.length > 0 ? [`Loaded ${added.join(', ')}.`] : []), ...problems].join('\n'),
    };
  }
}

function summary({ name, description }: Tool): string {
  return `${name}: ${startOf(description.trim().split('\n', 1)[0] ?? '', MAX_SUMMARY_CHARACTERS)}`;
}

function taskTool(tool: TaskTool): Tool {
  const traits = {
    name: tool.name,
    description: tool.description,
    kind: 'other',
    policy: null,
    effect: 'keeps',
  } as const;
  return foreignTool(traits, compact(tool.inputSchema), (input, { signal }) => unlessAborted(tool.call(input), signal));
}
