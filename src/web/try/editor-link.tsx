import { Code } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../data/api.ts';
import { Picker } from '../ui/controls.tsx';
import { attempt } from '../ui/toasts.ts';

/** Each editor's own scheme, so that it starts from the user's desktop and owes nothing to the engine. */
const EDITORS = {
  vscode: 'VS Code',
  cursor: 'Cursor',
  zed: 'Zed',
  windsurf: 'Windsurf',
  vscodium: 'VSCodium',
};

const CHOICES = [
  { value: '', label: 'Open in editor' },
  ...Object.entries(EDITORS).map(([value, label]) => ({ value, label })),
];

export function EditorLink({ id }: { id: string }): ReactNode {
  async function openIn(scheme: string): Promise<void> {
    const { path } = await api.call('tasks.folder', { id });
    location.assign(`${scheme}://file${path.split('/').map(encodeURIComponent).join('/')}`);
  }
  return <Picker label="Open in editor" icon={Code} value="" choices={CHOICES} onPick={(to) => attempt(openIn(to))} />;
}
