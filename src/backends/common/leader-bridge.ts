import { text, texts, wire } from './wire.ts';

const RESERVED_NAMES = new Set(['skein', 'xezar']);
const BRIDGE_COMMAND = /(?:^|[\s/\\'"])(?:skein|xezar|xez)(?:\.\w+|@\S+)?['"]?\s(?:.*\s)?mcp(?:$|[\s'";])/;

/** Whether an MCP server's entry would give a task the tools of a leader, who commands other tasks. */
export function isLeaderBridge(name: string, server: unknown): boolean {
  const { command, args } = wire(server);
  return RESERVED_NAMES.has(name) || BRIDGE_COMMAND.test([text(command), ...texts(args)].join(' '));
}
