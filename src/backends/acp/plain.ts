import { refuseUntrusted } from './config-files.ts';
import type { Preset } from './preset.ts';

/** An agent of which nothing is known but that it speaks the protocol when started with `args`. */
export function plainPreset(label: string, args: readonly string[]): Preset {
  return {
    programPaths: [],
    launch: () => ({ args }),
    async start({ taskServer, untrusted }) {
      refuseUntrusted(label, untrusted);
      return { args: [], mcpServers: taskServer ? [taskServer] : [] };
    },
    // Its own caution cannot be told from a rule of the user's, so it is overruled only inside a sandbox.
    isForUser: (_request, { confinement }) => confinement !== 'sandboxed',
    stopsAtRefusal: true,
    account: () => 'Its own login',
  };
}

export const devinPreset: Preset = {
  ...plainPreset('Devin CLI', ['acp']),
  programPaths: ['.devin'],
  quotaCode: -32_011,
  account: (environment) => (environment.WINDSURF_API_KEY ? 'API key from WINDSURF_API_KEY' : 'Devin account'),
};
