import type { SessionOptions } from '../../backends/backend.ts';
import type { Workbench } from '../../backends/workbench.ts';
import type { Image, ToolKind } from '../../domain/event.ts';

export interface ToolResult {
  ok: boolean;
  /** What the model is told. */
  text: string;
  images?: Image[];
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model gave it: not yet checked. */
  input: unknown;
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** All the tools of one session. It checks arguments, applies the tool policy, asks for approval and caps output. */
export interface Toolbox {
  /** The small core, then whatever `list_tools` has loaded, in a stable order. */
  offered(): ToolDefinition[];
  /** Whether the call changes nothing, and so may run beside others like it. */
  isReadOnly(call: ToolCall): boolean;
  /** How the thread shows the call. It never throws, whatever the input. */
  describe(call: ToolCall): { kind: ToolKind; subject: string; detail?: string };
  /** Never rejects. Streamed output and plans go to the session's host; the caller emits the call and its result. */
  run(call: ToolCall, signal: AbortSignal): Promise<ToolResult>;
  /** The names of the tools that have been loaded, to hand to the toolbox of a resumed session. */
  loaded(): string[];
  /** A digest of each file as the model last saw it, to hand on likewise. */
  readonly seen: ReadonlyMap<string, string>;
  /** Ends background commands, watches and MCP servers. */
  close(): Promise<void>;
}

export type OpenToolbox = (
  session: SessionOptions,
  workbench: Workbench,
  loaded: readonly string[],
  seen?: ReadonlyMap<string, string>,
) => Promise<Toolbox>;
