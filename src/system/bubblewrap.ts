import { statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from '../domain/errors.ts';
import type { Command, Sandbox } from './launcher.ts';
import { isWithin, resolveLinks } from './paths.ts';
import { holdPlaceholder } from './placeholders.ts';
import type { PathRule } from './sandbox-policy.ts';

const BASE_ARGUMENTS = [
  ['--unshare-pid', '--unshare-ipc', '--die-with-parent', '--new-session'],
  ['--cap-drop', 'ALL'],
  ['--ro-bind', '/', '/'],
  ['--dev', '/dev'],
  ['--proc', '/proc'],
].flat();

/** A sandbox in which the machine can be read and not written, but for `rules`. */
export function createBubblewrap(executable: string, rules: readonly PathRule[]): Sandbox {
  return {
    depth: 2,
    wrap(command: Command) {
      const undo: Array<() => void> = [];
      const release = (): void => undo.toReversed().forEach((step) => step());
      try {
        const mounts = mountArguments(withGuardsInPlace(rules, undo));
        const argv = [executable, ...BASE_ARGUMENTS, ...mounts, '--chdir', command.cwd, '--', ...command.argv];
        return { command: { ...command, argv }, release };
      } catch (error) {
        release();
        throw error;
      }
    },
  };
}

type MountRule = Exclude<PathRule, { access: 'protect' }> | { access: 'link'; path: string; target: string };

function governing(rules: readonly MountRule[], path: string): MountRule | undefined {
  return byDepth(rules).findLast((rule) => isWithin(rule.path, path));
}

/** Outer paths first. Of two rules for one path the later one wins, as the sort is stable. */
function byDepth(rules: readonly MountRule[]): MountRule[] {
  return rules.toSorted((a, b) => a.path.length - b.path.length);
}

/** Resolves links, and turns each protected path into mounts. */
function withGuardsInPlace(rules: readonly PathRule[], undo: Array<() => void>): MountRule[] {
  const resolved = rules.map((rule) => ({ ...rule, path: resolveLinks(rule.path) }));
  // A link that lies in a replaced folder is made again there, as version managers keep theirs under /run.
  const links = rules.flatMap(({ access, path }, index): MountRule[] => {
    const target = resolved[index]?.path ?? path;
    return access === 'read' && target !== path ? [{ access: 'link', path, target }] : [];
  });
  const mounts: MountRule[] = [...resolved.filter((rule) => rule.access !== 'protect'), ...links];
  for (const guard of resolved.filter((rule) => rule.access === 'protect')) {
    // Elsewhere it is safe already, and a link planted here must not bring a hidden file into view.
    const around = governing(mounts, guard.path);
    if (around?.access !== 'write') continue;
    const parents: string[] = [];
    for (let path = dirname(guard.path); path.length > around.path.length; path = dirname(path)) parents.unshift(path);
    if (parents.some((path) => look(path)?.isDirectory() === false)) continue;
    for (const path of parents) {
      undo.push(holdPlaceholder({ path }));
      // A mount point cannot be renamed, which would otherwise clear the way for a new file of the guarded name.
      mounts.push({ access: 'write', path });
    }
    undo.push(holdPlaceholder(guard));
    mounts.push({ access: 'read', path: guard.path });
  }
  return mounts;
}

function look(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOTDIR', 'ELOOP')) return undefined;
    throw error;
  }
}

function mountArguments(rules: readonly MountRule[]): string[] {
  const placed: MountRule[] = [];
  const mounts: string[] = [];
  const sealed = new Set<string>();
  for (const rule of byDepth(rules)) {
    const around = placed.findLast(({ path }) => isWithin(path, rule.path));
    const mount = mountFor(rule, around);
    if (mount === null) continue;
    placed.push(rule);
    mounts.push(...mount);
    if (rule.access === 'hide' && mount[0] === '--tmpfs') sealed.add(rule.path);
    else sealed.delete(rule.path);
  }
  return [...mounts, ...[...sealed].flatMap((path) => ['--remount-ro', path])];
}

/** null where a mount would change nothing: each one costs time at every launch. */
function mountFor(rule: MountRule, around: MountRule | undefined): string[] | null {
  switch (rule.access) {
    case 'write':
      return ['--bind', rule.source ?? rule.path, rule.path];
    case 'read': {
      const readableAlready = around === undefined || (around.access === 'read' && around.source === undefined);
      if (rule.source === undefined && readableAlready) return null;
      return ['--ro-bind-try', rule.source ?? rule.path, rule.path];
    }
    case 'link':
      return around?.access === 'scratch' ? ['--symlink', rule.target, rule.path] : null;
    case 'scratch':
      return look(rule.path) === undefined ? null : ['--tmpfs', rule.path];
    case 'hide': {
      const found = around?.access === 'hide' || around?.access === 'scratch' ? undefined : look(rule.path);
      if (found === undefined) return null;
      return found.isDirectory() ? ['--tmpfs', rule.path] : ['--ro-bind', '/dev/null', rule.path];
    }
  }
}
