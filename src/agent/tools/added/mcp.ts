import { hash } from 'node:crypto';
import { text, wire, wires, type Wire } from '../../../backends/common/wire.ts';
import { messageOf } from '../../../domain/errors.ts';
import { Image } from '../../../domain/event.ts';
import { foreignTool, type Tool, type ToolSession } from '../define.ts';
import { MAX_IMAGE_BYTES } from '../files/read.ts';
import { capped } from '../text.ts';
import type { ToolResult } from '../tool.ts';
import type { Connection } from './mcp-client.ts';
import { parseServer, type McpConfig } from './mcp-config.ts';

export const MCP_PREFIX = 'mcp__';
/** Providers refuse a longer name. */
const MAX_NAME_CHARACTERS = 64;
const MAX_SERVERS = 32;
const MAX_RESULT_CHARACTERS = 64 * 1024;
const MAX_IMAGES = 4;
const CALL_TIMEOUT_MS = 10 * 60_000;

/** The project's MCP servers. Each starts when its tools are first asked for, so most tasks pay nothing for them. */
export class McpServers {
  /** The servers that this step may use, each under the name that its tools start with. */
  readonly entries: ReadonlyArray<{ prefix: string; name: string; entry: unknown }>;
  readonly problems: readonly string[];
  readonly #shared: ToolSession;
  readonly #running = new Map<string, { client: Connection['client']; tools: Tool[] }>();

  constructor(shared: ToolSession, { servers, problems }: McpConfig) {
    this.#shared = shared;
    this.problems = problems;
    this.entries = servers
      .map(([name, entry]) => ({ prefix: MCP_PREFIX + plain(name), name, entry }))
      .filter(({ prefix }) => shared.session.allowedTools?.some((allowed) => belongsTo(prefix, allowed)) ?? true)
      .slice(0, MAX_SERVERS);
  }

  get tools(): Tool[] {
    return [...this.#running.values()].flatMap(({ tools }) => tools);
  }

  /** Starts the servers that `names` belong to, unless they run. Resolves to what went wrong. */
  async start(names: readonly string[], signal: AbortSignal): Promise<string[]> {
    const problems = [...this.problems];
    for (const { prefix, name, entry } of this.entries) {
      // A client has no transport once its server has gone.
      if (this.#running.get(prefix)?.client.transport || !names.some((wanted) => belongsTo(prefix, wanted))) continue;
      try {
        const server = parseServer(this.#shared, name, entry);
        const { client, tools } = await (
          await import('./mcp-client.ts')
        ).connect({ ...this.#shared, signal }, name, server);
        this.#running.set(prefix, { client, tools: tools.map((tool) => mcpTool(client, prefix, tool)) });
      } catch (error) {
        problems.push(`The MCP server "${name}" did not start. ${messageOf(error)}`);
      }
    }
    return problems;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#running.values()].map(({ client }) => client.close()));
  }
}

export function belongsTo(prefix: string, name: string): boolean {
  return name === prefix || name.startsWith(`${prefix}__`);
}

function plain(name: string): string {
  return name.replaceAll(/[^\w-]/g, '_');
}

function mcpTool(client: Connection['client'], prefix: string, tool: Connection['tools'][number]): Tool {
  const full = `${prefix}__${plain(tool.name)}`;
  const name =
    full.length <= MAX_NAME_CHARACTERS
      ? full
      : `${full.slice(0, MAX_NAME_CHARACTERS - 9)}_${hash('sha256', full).slice(0, 8)}`;
  const effect = tool.annotations?.readOnlyHint ? 'reads' : 'acts';
  const traits = { name, description: tool.description ?? '', kind: 'other', policy: full, effect } as const;
  return foreignTool(traits, tool.inputSchema, async (input, { signal }) => {
    const options = { signal, timeout: CALL_TIMEOUT_MS };
    return asResult(wire(await client.callTool({ name: tool.name, arguments: input }, options)));
  });
}

function asResult({ content, structuredContent, isError }: Wire): ToolResult {
  const images: Image[] = [];
  const parts = wires(content).map((block) => {
    const fits = images.length < MAX_IMAGES && Buffer.byteLength(text(block.data), 'base64') <= MAX_IMAGE_BYTES;
    const image = fits ? Image.safeParse({ mediaType: block.mimeType, data: block.data }).data : undefined;
    if (image) return `[Image ${images.push(image)}]`;
    if (block.type === 'text') return text(block.text);
    return text(wire(block.resource).text) || text(block.uri) || `[${text(block.type)} content is left out]`;
  });
  const said = parts.join('\n') || JSON.stringify(structuredContent) || 'Done.';
  return { ok: isError !== true, text: capped(said, MAX_RESULT_CHARACTERS), ...(images.length > 0 && { images }) };
}
