import { editsOf } from '../common/patch.ts';
import { detailOf, text, wire, type Wire } from '../common/wire.ts';
import type { ToolUse } from '../tool-policy.ts';

/** These only steer the conversation, so every step has them. `exec` is a script whose every call passes the hook. */
const BOOKKEEPING =
  /^(?:update_plan|request_user_input\w*|send_message_to_user\w*|exec|wait|tool_search|clock\w*|sleep|curr_time)$/;
const AGENT_TOOL =
  /^(?:collaboration|multi_agent)|_agents?$|^(?:followup_task|send_message|send_input|list_agent_models)$/;

/** A patch sent through the shell, which Codex applies itself. Its text may not end the heredoc early. */
const PATCH_COMMAND = /^apply_patch <<'(\w+)'\n(\*\*\* Begin Patch\n(?:(?!\1\n)[^\n]*\n)*\*\*\* End Patch)\n\1\n?$/;
/** Codex trims these lines by Rust's idea of white space, which includes U+0085. */
const PATCH_TARGET = /^[\s\x85]*\*\*\* (Add File|Update File|Delete File|Move to): (.*?)[\s\x85]*$/s;

/** What the tool policy must allow for the call that a PreToolUse hook was given. */
export function usesOf(call: Wire, taskTools: readonly string[]): ToolUse[] {
  const name = text(call.tool_name);
  const command = text(wire(call.tool_input).command);
  const patch = name === 'apply_patch' ? command : name === 'Bash' ? PATCH_COMMAND.exec(command)?.[2] : undefined;
  if (patch !== undefined) return editsOf(patch, text(call.workspace_cwd) || text(call.cwd), PATCH_TARGET);
  if (name === 'Bash') return [{ kind: 'command', command }];
  if (taskTools.includes(name) || BOOKKEEPING.test(name)) return [];
  if (name === 'view_image') return [{ kind: 'tool', name: 'Read', harmless: true }];
  if (!name.startsWith('mcp__') && AGENT_TOOL.test(name)) return [{ kind: 'tool', name: 'Agent', harmless: true }];
  return [{ kind: 'tool', name, harmless: false, detail: detailOf(call.tool_input) }];
}
