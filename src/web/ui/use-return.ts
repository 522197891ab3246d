import { useEffect, useEffectEvent } from 'react';

/** Calls `action` when the user comes back to this tab, from another one or from their editor. */
export function useReturn(action: () => void): void {
  const act = useEffectEvent(action);
  useEffect(() => {
    const listener = (): void => (document.hidden ? undefined : act());
    addEventListener('focus', listener);
    document.addEventListener('visibilitychange', listener);
    return () => {
      removeEventListener('focus', listener);
      document.removeEventListener('visibilitychange', listener);
    };
  }, []);
}
