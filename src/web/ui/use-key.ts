import { useEffect, useEffectEvent } from 'react';

const ALT = 'Alt+';
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * Binds a key such as `j`, or `Alt+A`, on the whole page. Keys that change something take Alt, so that typing into a
 * box that has lost focus cannot press them.
 */
export function useKey(shortcut: string | undefined, action: (event: KeyboardEvent) => void): void {
  const act = useEffectEvent(action);
  useEffect(() => {
    if (shortcut === undefined) return undefined;
    const listener = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || !matches(shortcut, event) || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      act(event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [shortcut]);
}

function matches(shortcut: string, event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey) return false;
  const typing =
    event.target instanceof Element && event.target.matches('textarea, select, input:not([type=checkbox])');
  if (!shortcut.startsWith(ALT)) return !typing && !event.altKey && event.key === shortcut;
  // On a Mac, Option with a letter types a character.
  return event.altKey && !event.repeat && !(typing && IS_APPLE) && event.code === `Key${shortcut.slice(ALT.length)}`;
}

export function keyLabel(shortcut: string): string {
  if (shortcut.length === 1) return shortcut.toUpperCase();
  return IS_APPLE ? shortcut.replace(ALT, '⌥') : shortcut;
}
