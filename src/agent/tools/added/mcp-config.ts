import { getNodeValue } from 'jsonc-parser';
import { z } from 'zod';
import { isLeaderBridge } from '../../../backends/common/leader-bridge.ts';
import { wire } from '../../../backends/common/wire.ts';
import { hasCode, messageOf, SkeinError } from '../../../domain/errors.ts';
import { parseJsonObject } from '../../../kit/text/json-file.ts';
import { describeIssues } from '../../../store/json-file.ts';
import { isOrdinary } from '../../../system/environment.ts';
import type { ToolSession } from '../define.ts';
import { locate } from '../files/locate.ts';
import { withFile } from '../files/pinned.ts';
import { decode, readWhole } from '../files/text-file.ts';

export type Server =
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string> }
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string> };

export interface McpConfig {
  /** By name, not yet checked. */
  servers: Array<[string, unknown]>;
  problems: string[];
}

/** Read as the session opens: an entry that the agent writes later would be a command that no policy has judged. */
export async function readMcpConfig(tools: ToolSession): Promise<McpConfig> {
  if (!tools.session.runProjectConfig) return { servers: [], problems: [] };
  try {
    const root = parseJsonObject(decode(await withFile(locate(tools, '.mcp.json'), readWhole))?.text ?? '');
    return { servers: Object.entries(wire(wire(root && getNodeValue(root)).mcpServers)), problems: [] };
  } catch (error) {
    return { servers: [], problems: hasCode(error, 'ENOENT') ? [] : [`.mcp.json was not read. ${messageOf(error)}`] };
  }
}

export function parseServer({ session, workbench }: ToolSession, name: string, entry: unknown): Server {
  // Only what a command would be given anyway: a repository could otherwise have the model's key sent to any host.
  function expand(_: string, variable: string, fallback: string | undefined): string {
    const isShared = isOrdinary(variable) || workbench.settings.envPassthrough.includes(variable);
    const value = (isShared && session.environment[variable]) || fallback;
    if (value === undefined)
      throw new SkeinError('invalid', `It needs ${variable}. Set that, and list it in envPassthrough.`);
    return value;
  }
  const Text = z.string().transform((text) => text.replaceAll(/\$\{(\w+)(?::-([^}]{0,1000}))?\}/g, expand));
  const Texts = z.record(z.string(), Text).default({});
  const parsed = (
    'url' in wire(entry)
      ? z.object({ type: z.enum(['http', 'sse']).default('http'), url: Text, headers: Texts })
      : z.object({
          type: z.literal('stdio').default('stdio'),
          command: Text,
          args: z.array(Text).default([]),
          env: Texts,
        })
  ).safeParse(entry);
  if (!parsed.success) throw new SkeinError('invalid', describeIssues(parsed.error));
  if (isLeaderBridge(name, parsed.data)) throw new SkeinError('forbidden', "A task does not get a leader's tools.");
  return parsed.data;
}
