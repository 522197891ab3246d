import type { Outcome, ToolDeclaration } from '../common/additions.ts';
import type { Wire } from '../common/wire.ts';

/** The titles of the extension's dialogs, the key of its status and the name of its command. */
export const NAMES = { guard: 'skein:guard', tool: 'skein:tool', bookmark: 'skein:bookmark', fork: 'skein-fork' };

export interface ExtensionSettings {
  names: typeof NAMES;
  systemPrompt: string;
  guarded: boolean;
  tools: ToolDeclaration[];
  servers: Array<[string, Wire]>;
}

/** As much of pi's extension API as is used here. */
interface Context {
  signal?: AbortSignal;
  ui: {
    input(title: string, placeholder: string, options: { signal?: AbortSignal }): Promise<string | undefined>;
    setStatus(key: string, text: string): void;
  };
  sessionManager: { getLeafId(): string };
  fork(entry: string, options: { position: 'at' }): Promise<unknown>;
}

interface Events {
  before_agent_start: { systemPromptOptions: { appendSystemPrompt?: string } };
  tool_call: { toolName: string; input: unknown };
  agent_end: unknown;
}

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerTool(tool: object): void;
  registerCommand(name: string, command: { handler(argument: string, context: Context): Promise<unknown> }): void;
  registerMcpServer(name: string, server: Wire): void;
}

/**
 * Runs inside pi, from its source text, so it may use nothing from outside its own body. It reaches the engine through
 * pi's dialogs, which travel on the pipes that the commands of the agent do not have.
 */
function extend(pi: Pi, { names, systemPrompt, guarded, tools, servers }: ExtensionSettings): void {
  async function askEngine(title: string, request: object, { ui, signal }: Context): Promise<string> {
    const reply = await ui.input(title, JSON.stringify(request), { signal });
    const { ok, text } = JSON.parse(reply ?? '{"ok":false,"text":"Skein did not answer."}') as Outcome;
    if (!ok) throw new Error(text);
    return text;
  }

  // The flag for this would take the place of the user's APPEND_SYSTEM.md.
  pi.on('before_agent_start', ({ systemPromptOptions: options }) => {
    options.appendSystemPrompt = [options.appendSystemPrompt, systemPrompt].filter(Boolean).join('\n\n');
  });
  pi.on('agent_end', (_event, { ui, sessionManager }) => ui.setStatus(names.bookmark, sessionManager.getLeafId()));
  pi.registerCommand(names.fork, { handler: (entry, context) => context.fork(entry, { position: 'at' }) });
  if (guarded) {
    pi.on('tool_call', ({ toolName: name, input }, context) =>
      askEngine(names.guard, { name, input }, context).then(
        () => undefined,
        (error: Error) => ({ block: true, reason: error.message }),
      ),
    );
  }
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name: `skein_${name}`,
      label: name,
      description,
      parameters: inputSchema,
      async execute(_id: string, input: unknown, _signal: unknown, _onUpdate: unknown, context: Context) {
        return { content: [{ type: 'text', text: await askEngine(names.tool, { name, input }, context) }] };
      },
    });
  }
  for (const [name, server] of servers) pi.registerMcpServer(name, server);
}

export function extensionSource(settings: ExtensionSettings): string {
  const extension = `(${extend.toString()})(pi, ${JSON.stringify(settings)})`;
  if (settings.servers.length === 0) return `export default (pi) => ${extension};\n`;
  // pi's own MCP support would start the user's servers too, so a copy that reads no file takes its place.
  return `import { createMcpExtension } from '@earendil-works/pi-coding-agent';
export default async (pi) => {
  await createMcpExtension({ loadConfig: () => ({ servers: [], errors: [] }) })(pi);
  ${extension};
};\n`;
}
