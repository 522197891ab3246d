import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { askApproval } from '../../../backends/guard.ts';
import { userFolder } from '../../../kit/folders.ts';
import { isOrdinary, pickVariables } from '../../../system/environment.ts';
import { launch } from '../../../system/launcher.ts';
import { finish } from '../commands/exec.ts';
import { findProgram, requireProgram, systemPath } from '../commands/programs.ts';
import { commandLine } from '../commands/start.ts';
import { defineTool, unlessRefused, type ToolSession } from '../define.ts';
import { fields } from '../text.ts';

const LOGIN_TIMEOUT_MS = 15 * 60_000;
const KEYS = ['OPENROUTER_API_KEY', 'OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'BRAVE_SEARCH_API_KEY'];

const Provider = z.enum(['codex', 'copilot']);
type Provider = z.infer<typeof Provider>;

/** Both print an address and a code, so neither needs a terminal or a browser on this machine. */
const LOGIN_ARGUMENTS: Record<Provider, (host: string | undefined) => string[]> = {
  codex: () => ['login', '--device-auth'],
  copilot: (host) => ['login', ...(host === undefined ? [] : ['--host', host])],
};

const programOf = ({ workbench }: ToolSession, provider: Provider): string =>
  workbench.settings[`${provider}Bin`] ?? provider;

export const AUTH_TOOLS = [
  defineTool({
    name: 'auth_status',
    description: 'Show which keys and logins are set up, without their values.',
    kind: 'other',
    policy: 'Read',
    effect: 'reads',
    input: {},
    async run(_, call) {
      const { environment } = call.session;
      const installed = async (provider: Provider): Promise<string> =>
        (await findProgram(call, programOf(call, provider))) ? 'installed' : 'not installed';
      const codexLogin = join(environment.CODEX_HOME || join(userFolder(environment), '.codex'), 'auth.json');
      return fields({
        provider: environment.CEZAR_AUTH_PROVIDER,
        ...Object.fromEntries(KEYS.map((name) => [name, environment[name] ? 'set' : 'not set'])),
        codex: `${await installed('codex')}, ${existsSync(codexLogin) ? 'has a' : 'no'} login file`,
        copilot: await installed('copilot'),
        note: '`skein doctor` asks each agent whether its login works.',
      });
    },
  }),
  defineTool({
    name: 'auth_login',
    description: 'Sign the user in to Codex or Copilot through its own program. dry_run shows the command.',
    kind: 'command',
    policy: 'auth_login',
    effect: 'keeps',
    input: {
      provider: Provider,
      host: z
        .string()
        .regex(/^(?:https:\/\/)?\w[\w.-]*$/)
        .optional()
        .describe('A GitHub Enterprise host'),
      dry_run: z.boolean().optional(),
    },
    async run({ provider, host, dry_run }, call) {
      const name = programOf(call, provider);
      const args = LOGIN_ARGUMENTS[provider](host);
      if (dry_run) return commandLine({ argv: [name, ...args] });
      const argv = [await requireProgram(call, name), ...args];
      const { environment, host: user } = call.session;
      const detail = 'It runs outside the sandbox, where it can store the login, and replaces the one that you have.';
      await unlessRefused(
        askApproval(user, { kind: 'approval', action: 'tool', subject: commandLine({ argv }), detail }, call.signal),
      );
      const variables = {
        ...pickVariables(environment, (key) => isOrdinary(key) || key === 'CODEX_HOME'),
        PATH: systemPath(call),
      };
      return finish(call, launch({ argv, cwd: '/', environment: variables }), { timeoutMs: LOGIN_TIMEOUT_MS });
    },
  }),
];
