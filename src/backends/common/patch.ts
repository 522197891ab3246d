import { isAbsolute, sep } from 'node:path';
import type { ToolUse } from '../tool-policy.ts';

/**
 * What a patch in the format of `apply_patch` would change. `target` captures the action and the path of a line, since
 * agents differ in the white space that they drop.
 */
export function editsOf(patch: string, folder: string, target: RegExp): ToolUse[] {
  const edits = patch.split('\n').flatMap((line): ToolUse[] => {
    const [, action, path] = target.exec(line) ?? [];
    if (path === undefined) return [];
    const located = isAbsolute(path) || path.startsWith('~') ? path : `${folder}${sep}${path}`;
    return [{ kind: 'edit', name: action === 'Add File' ? 'Write' : 'Edit', path: located }];
  });
  // A patch whose targets cannot be read must not pass as one that has none.
  return edits.length > 0 ? edits : [{ kind: 'tool', name: 'apply_patch', harmless: false, detail: patch }];
}
