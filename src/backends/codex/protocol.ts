import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { SessionOptions } from '../backend.ts';
import type { Protocol } from '../common/cli-session.ts';
import { listenForHooks } from '../common/hook-relay.ts';
import { allowsTool, restrictsTools } from '../tool-policy.ts';
import { converse } from './conversation.ts';
import { appServer, dialect } from './dialect.ts';
import { GUARD_SETTINGS } from './guard-hook.ts';

const SETTINGS = [
  'tools.update_plan.enabled=true',
  // An unreachable server would otherwise be retried for ever.
  'features.unbounded_connection_retries=false',
  // A goal starts turns of its own, after the engine has been told that the step is over.
  'features.goals=false',
];

export async function prepare(options: SessionOptions, released: AbortSignal): Promise<Protocol> {
  const restricted = restrictsTools(options);
  const hooks = restricted ? await listenForHooks(released) : null;
  // Left undecided, Codex writes to the user's config.toml that the project is trusted.
  const trust = options.runProjectConfig ? 'trusted' : 'untrusted';
  const folders = new Set([options.cwd, await realpath(options.cwd)].flatMap(withAncestors));
  const projects = [...folders].map((folder) => `${JSON.stringify(folder)}={trust_level="${trust}"}`);
  return {
    dialect,
    args: appServer([
      ...SETTINGS,
      `projects={${projects.join(',')}}`,
      ...(restricted ? GUARD_SETTINGS : []),
      // A search runs on the model's side, where no hook sees it.
      ...(allowsTool(options, 'WebSearch') ? [] : ['web_search="disabled"']),
    ]),
    variables: hooks?.variables ?? {},
    enginePorts: hooks ? [hooks.port] : [],
    converse: (link) => converse(options, hooks, link),
  };
}

/** A task may start in a subfolder, and Codex decides for each folder between there and the project's root. */
function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...withAncestors(dirname(folder))];
}
