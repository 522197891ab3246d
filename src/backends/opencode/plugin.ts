import type { Outcome, ToolDeclaration } from '../common/additions.ts';

export interface PluginSettings {
  guarded: boolean;
  tools: ToolDeclaration[];
  /** The MCP servers that may start. */
  servers: string[];
  /** What the variables that we set for the server go back to for its commands. null leaves one out. */
  restored: Record<string, string | null>;
}

interface Config {
  mcp?: Record<string, unknown>;
  permission?: object;
}

/**
 * Runs inside OpenCode, from its source text, so it may use nothing from outside its own body. OpenCode's permissions
 * cannot stand in for it: they match patterns, which a redirect gets past, and a bare one is not checked at all.
 */
function createPlugin({ guarded, tools, servers, restored }: PluginSettings): () => Promise<object> {
  const waiting = new Map<unknown, (outcome: Outcome) => void>();
  let requests = 0;
  // The first line break ends whatever another plugin has printed.
  const send = (message: object): void => void process.stdout.write(`\n${JSON.stringify(message)}\n`);

  let unread = '';
  process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (unread + chunk).split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines) {
      const reply = JSON.parse(line) as { id: unknown; method?: string; result?: Outcome; error: string };
      // The answer comes after every event so far, which is all that the engine asks for.
      if (reply.method) send({ id: reply.id, result: {} });
      waiting.get(reply.id)?.(reply.result ?? { ok: false, text: reply.error });
      waiting.delete(reply.id);
    }
  });

  async function askEngine(method: string, params: object): Promise<string> {
    const id = ++requests;
    const { ok, text } = await new Promise<Outcome>((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
    if (!ok) throw new Error(text);
    return text;
  }

  const hooks = {
    async config(config: Config) {
      for (const name of Object.keys(config.mcp ?? {})) if (!servers.includes(name)) delete config.mcp?.[name];
      // Later rules win, so this overrules OpenCode's own caution and nothing that the user wrote.
      const unset = ['external_directory', 'doom_loop'].filter((name) => !(name in (config.permission ?? {})));
      config.permission = { ...Object.fromEntries(unset.map((name) => [name, 'allow'])), ...config.permission };
      await askEngine('loaded', {});
    },
    async event({ event }: { event: { type: string } }) {
      if (/^(?:message\.|session\.(?:status|error|compacted)|permission\.|question\.)/.test(event.type)) send(event);
    },
    async 'tool.execute.before'({ tool }: { tool: string }, { args }: { args: unknown }) {
      if (guarded) await askEngine('guard', { name: tool, input: args });
    },
    async 'shell.env'(_call: unknown, { env }: { env: Record<string, string | undefined> }) {
      for (const [name, value] of Object.entries(restored)) env[name] = value ?? undefined;
    },
    tool: Object.fromEntries(
      tools.map(({ name, description }) => [
        `skein_${name}`,
        { description, args: {}, execute: (input: unknown) => askEngine('tool', { name, input }) },
      ]),
    ),
    // A schema given as `args` would have all its fields made required.
    async 'tool.definition'({ toolID }: { toolID: string }, definition: { jsonSchema?: object }) {
      const tool = tools.find(({ name }) => toolID === `skein_${name}`);
      if (tool) definition.jsonSchema = tool.inputSchema;
    },
  };
  return async () => hooks;
}

export function pluginSource(settings: PluginSettings): string {
  return `export default (${createPlugin.toString()})(${JSON.stringify(settings)});\n`;
}
