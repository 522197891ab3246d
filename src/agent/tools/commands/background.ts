import { once } from 'node:events';
import { z } from 'zod';
import { defineTool, seconds } from '../define.ts';
import { Job } from './jobs.ts';
import { COMMAND_INPUT, commandLine, showCommand, startCommand } from './start.ts';

const MAX_READ_CHARACTERS = 32 * 1024;
const traits = { kind: 'other', policy: 'Bash' } as const;

const stateOf = (job: Job): string => job.ending ?? 'is running';

export const BACKGROUND_TOOLS = [
  defineTool({
    name: 'spawn_bg',
    description: 'Start a program, such as a server, in the background. It ends with your session.',
    kind: 'command',
    policy: 'Bash',
    effect: 'acts',
    input: COMMAND_INPUT,
    show: showCommand,
    async run(command, call) {
      call.jobs.requireRoom();
      const job = new Job(commandLine(command), await startCommand(call, command), call.redactor);
      return `Started ${call.jobs.add(job)}. bg_read shows its output, and bg_kill ends it.`;
    },
  }),
  defineTool({
    ...traits,
    name: 'bg_read',
    description: "Read a background command's output, from offset or from where you left off.",
    effect: 'keeps',
    input: {
      handle: z.string(),
      offset: z.int().min(0).optional(),
      wait: seconds.or(z.literal(0)).optional().describe('Seconds to wait, if there is nothing new'),
    },
    async run({ handle, offset, wait }, { jobs, signal }) {
      const job = jobs.get(handle);
      const from = offset ?? job.readUpTo;
      if (wait && job.ending === null && job.length <= from) {
        const waited = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(wait * 1000))]);
        await once(job, 'change', { signal: waited }).catch(() => signal.throwIfAborted());
      }
      const { dropped, text } = job.read(from, MAX_READ_CHARACTERS);
      const gap = dropped > 0 ? `[${dropped} earlier characters are no longer kept]\n` : '';
      return `${gap}${text}\n[${handle} ${stateOf(job)}. Read up to offset ${job.readUpTo} of ${job.length}]`.trimStart();
    },
  }),
  defineTool({
    ...traits,
    name: 'bg_kill',
    description: 'End a background command and all that it started.',
    effect: 'keeps',
    input: { handle: z.string() },
    async run({ handle }, { jobs }) {
      const job = jobs.get(handle);
      await job.stop();
      return `${handle} ${stateOf(job)}.`;
    },
  }),
  defineTool({
    ...traits,
    name: 'bg_list',
    description: 'List your background commands.',
    effect: 'reads',
    input: {},
    run: (_, { jobs }) =>
      [...jobs.all].map(([handle, job]) => `${handle} ${stateOf(job)}: ${job.command}`).join('\n') || 'There are none.',
  }),
];
