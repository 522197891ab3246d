import { z } from 'zod';
import { backendsWith } from '../../backends/registry.ts';
import type { Settings } from '../../kit/settings/table.ts';
import { readJsonFile, writeJsonFile } from '../../store/json-file.ts';
import type { Environment } from '../../system/child.ts';
import { isOrdinary, isSecret, pickVariables } from '../../system/environment.ts';
import { grantedVariables, grantsInSettings, movesAStore } from '../sandbox/credentials.ts';

const SHELL_FORMAT = 1;

const StoredShell = z.object({
  format: z.literal(SHELL_FORMAT),
  values: z.record(z.string(), z.string()),
  secretNames: z.array(z.string()),
});

/** The variables of a shell that a task was started from. */
export interface Shell {
  variables: Environment;
  /** Secrets that it had, whose values went with the engine that knew them. */
  missing: readonly string[];
}

/** Whether a command of a task gets this variable, whichever program it is. */
export function isShared(name: string, settings: Settings): boolean {
  return (
    isOrdinary(name) ||
    settings.envPassthrough.includes(name) ||
    grantedVariables(grantsInSettings(settings)).includes(name)
  );
}

/** Leaves only what a task could come to need: for its commands, its sandbox or a backend, or as a setting. */
export function narrowShell({ variables, missing }: Shell, settings: Settings): Shell {
  const backends = backendsWith(settings);
  const isNeeded = (name: string): boolean =>
    isShared(name, settings) ||
    movesAStore(name) ||
    /^(?:SKEIN|XEZ|CEZAR)_/.test(name) ||
    backends.some((backend) => backend.ownsVariable(name, variables));
  return { variables: pickVariables(variables, isNeeded), missing: missing.filter(isNeeded) };
}

export function secretsOf(variables: Environment): Environment {
  return pickVariables(variables, isSecret);
}

/** Values that are not secret are stored. Of secrets, only the names are. */
export function storeShell(file: string, { variables, missing }: Shell): void {
  const secrets = secretsOf(variables);
  const values = pickVariables(variables, (name) => !(name in secrets));
  writeJsonFile(file, { format: SHELL_FORMAT, values, secretNames: [...Object.keys(secrets), ...missing] });
}

/** The stored shell, with those of its secrets that `known` has. null if the file is gone or damaged. */
export function loadShell(file: string, known: Environment): Shell | null {
  const read = readJsonFile(file, StoredShell, SHELL_FORMAT);
  if (read.state !== 'ok') return null;
  const { values, secretNames } = read.value;
  const secrets = pickVariables(known, (name) => secretNames.includes(name));
  return { variables: { ...values, ...secrets }, missing: secretNames.filter((name) => !(name in secrets)) };
}
