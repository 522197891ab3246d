import { join } from 'node:path';
import type { McpServers } from '../agents/agent-setup.ts';

export const PICTURE =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

/** A server that creates the file `proof` when it starts. `words` only show in its command line. */
export function mcpServer(proof: string, ...words: string[]): McpServers[string] {
  return { command: 'node', args: [join(import.meta.dirname, 'mcp-server.mjs'), proof, PICTURE, ...words] };
}
