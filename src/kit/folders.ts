import { homedir } from 'node:os';

export type Variables = Readonly<Record<string, string | undefined>>;

/** A project's committed folders. What is in an earlier one wins. */
export const KIT_FOLDERS = ['.skein', '.xezar'] as const;

export function userFolder(environment: Variables): string {
  return environment.HOME || homedir();
}
