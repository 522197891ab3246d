import { lstatSync } from 'node:fs';
import { SkeinError } from '../../domain/errors.ts';

/** A cloned repository chooses where its links lead, and must not steer a write out of itself. */
export function refuseLinks(...paths: string[]): void {
  const link = paths.find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link !== undefined) {
    throw new SkeinError(
      'forbidden',
      `${link} is a symbolic link, and Skein does not write through a project's links.`,
    );
  }
}
