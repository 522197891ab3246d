import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Backend, SessionOptions } from '../backend.ts';
import type { Protocol } from '../common/cli-session.ts';
import { listenForHooks } from '../common/hook-relay.ts';
import { lendForSession } from '../common/lend-file.ts';
import { withInstructions } from '../common/project-files.ts';
import { judge, restrictsTools } from '../tool-policy.ts';
import { dialectOf } from './connection.ts';
import { converse } from './conversation.ts';
import { Gate } from './gate.ts';
import { Inbox } from './inbox.ts';
import type { Preset } from './preset.ts';
import { openTaskChannel } from './task-channel.ts';

export async function prepare(
  backend: Backend,
  preset: Preset,
  options: SessionOptions,
  released: AbortSignal,
): Promise<Protocol> {
  refuseUnenforceable(backend, options);
  const { cwd, taskTools, runProjectConfig } = options;
  const inbox = new Inbox();
  const patientTools = taskTools.map((tool) => inbox.patient(tool));
  const channel = taskTools.length > 0 ? await openTaskChannel(patientTools, released) : null;
  const barred = runProjectConfig ? [] : preset.programPaths;
  const start = await preset.start({
    ...options,
    restricted: restrictsTools(options),
    untrusted: barred.filter((path) => isThere(join(cwd, path))),
    taskServer: channel?.server ?? null,
    lend: lendForSession(options, released),
  });
  const base = preset.launch(options.environment, start.servers ?? []);
  const hooks = start.usesOfHookCall ? await listenForHooks(released) : null;
  const gate = new Gate(options, preset, start, barred);
  const instructions = await withInstructions(options.systemPrompt, cwd, start.instructionFiles ?? []);
  const preamble = [instructions, hooks ? '' : limitsOf(options)].filter(Boolean).join('\n\n');
  return {
    dialect: dialectOf(backend.label),
    args: [...base.args, ...start.args],
    variables: { ...base.variables, ...start.variables, ...hooks?.variables },
    enginePorts: [channel?.port, hooks?.port].filter((port) => port !== undefined),
    converse(link) {
      const conversation = converse({ options, preset, start, gate, inbox, preamble }, link);
      hooks?.answerWith((call, withdrawn) =>
        gate.answerHook(call, AbortSignal.any([withdrawn, conversation.turnOver])),
      );
      return conversation;
    },
  };
}

/** The protocol leaves it to an agent which calls it asks about, so nothing can be enforced on an unknown one. */
function refuseUnenforceable(
  { label, can }: Backend,
  { allowedTools, bashAllowlist, confinement }: SessionOptions,
): void {
  const why = `${label} decides for itself which calls it asks about`;
  if (!can.toolLimits && (allowedTools !== null || bashAllowlist.length > 0)) {
    throw new Error(`${why}, so allowedTools and bashAllowlist cannot be enforced. Run this step on another backend.`);
  }
  if (!can.guarded && confinement === 'guarded') {
    throw new Error(`${why}, so it needs a sandbox, or "skein trust --without-sandbox allow".`);
  }
}

/** Without a hook an agent never learns why a call was refused, so it is told the rules beforehand. */
function limitsOf(options: SessionOptions): string {
  const ruling = judge(options, { kind: 'command', command: '' });
  const tools = options.allowedTools && `This step may only use these tools: ${options.allowedTools.join(', ')}.`;
  return [tools, ruling.rule === 'deny' && ruling.reason].filter(Boolean).join(' ');
}

/** What cannot be looked at counts as there. */
function isThere(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}
