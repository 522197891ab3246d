import type { SessionOptions } from '../backend.ts';
import { readProjectFile } from '../common/project-files.ts';
import { isWire, parseJson, text, wire, wires, type Wire } from '../common/wire.ts';

type PinnedHooks = NonNullable<SessionOptions['pinnedHooks']>;

/** Commands name the pinned folder through this variable, so its path never needs quoting. */
export const PINNED_FOLDER_VARIABLE = 'SKEIN_PINNED_HOOKS';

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
  const underProject = new RegExp(
    String.raw`(?<=\$\{?)CLAUDE_PROJECT_DIR(?=(?::-[^}]*)?\}?"?/"?(?:\./)?${wholePath})`,
    'g',
  );
  const relative = new RegExp(String.raw`(?<=(?:^|[\s=;&|(<])["']?)(?:\./)?(?=${wholePath})`, 'g');
  const folder = `\${${PINNED_FOLDER_VARIABLE}}`;
  return command.replace(underProject, PINNED_FOLDER_VARIABLE).replace(relative, (_, at: number, whole: string) => {
    const quote = openQuote(whole.slice(0, at));
    return quote === '"' ? `${folder}/` : `${quote}"${folder}"${quote}/`;
  });
}

/** The quote that is open at the end of `shell`, or an empty string. */
function openQuote(shell: string): string {
  return /["']/.exec(shell.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(["'])[^]*/g, '$1'))?.[0] ?? '';
}
