import type { SessionOptions } from '../backend.ts';
import { readProjectFile } from '../common/project-files.ts';
import { isWire, parseJson, text, wire, wires, type Wire } from '../common/wire.ts';

type PinnedHooks = NonNullable<SessionOptions['pinnedHooks']>;

/** Commands name the pinned folder through this variable, so its path never needs quoting. */
export const PINNED_FOLDER_VARIABLE = 'SKEIN_PINNED_HOOKS';
const PINNED_FOLDER = `\${${PINNED_FOLDER_VARIABLE}}`;

/** The ways in which a hook's command names the checkout. */
const PROJECT_ROOT =
  /\$(?:CLAUDE_PROJECT_DIR|PWD|\{(?:CLAUDE_PROJECT_DIR|PWD)[^}]*\}|\((?:pwd|git rev-parse --show-toplevel)\))/;

/** The `hooks` setting that runs all the pinned files, with their scripts taken from the pinned folder. */
export async function loadPinnedHooks({ folder, files, scripts }: PinnedHooks): Promise<Record<string, Wire[]>> {
  const merged: Record<string, Wire[]> = {};
  for (const file of files) {
    const { hooks } = wire(parseJson((await readProjectFile(folder, file)) ?? ''));
    if (!isWire(hooks)) throw new Error(`The hook file ${file} is missing, or is not JSON with a "hooks" key`);
    const pin = (hook: Wire): Wire => {
      if (hook.type !== 'command' || 'args' in hook) throw new Error(`${file} may only hold shell command hooks`);
      return { ...hook, command: scripts.reduce(pinScript, text(hook.command)) };
    };
    for (const [event, groups] of Object.entries(hooks)) {
      (merged[event] ??= []).push(...wires(groups).map((group) => ({ ...group, hooks: wires(group.hooks).map(pin) })));
    }
  }
  return merged;
}

export function pinScript(command: string, script: string): string {
  const path = script.replace(/^\.\//, '').replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const wholePath = String.raw`${path}(?![\w./-])`;
  const rooted = new RegExp(String.raw`(?:${PROJECT_ROOT.source})(?="?/"?(?:\./)?${wholePath})`, 'g');
  const relative = new RegExp(String.raw`(?<=(?:^|[\s=;&|(<])["']?)(?:\./)?(?=${wholePath})`, 'g');
  const folderAt = (at: number, whole: string): string => {
    const quote = openQuote(whole.slice(0, at));
    return quote === '"' ? PINNED_FOLDER : `${quote}"${PINNED_FOLDER}"${quote}`;
  };
  return command
    .replace(rooted, (_, at: number, whole: string) => folderAt(at, whole))
    .replace(relative, (_, at: number, whole: string) => `${folderAt(at, whole)}/`);
}

/** The quote that is open at the end of `shell`, or an empty string. */
function openQuote(shell: string): string {
  return /["']/.exec(shell.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(["'])[^]*/g, '$1'))?.[0] ?? '';
}
