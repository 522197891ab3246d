import { useEffect, useState, type ComponentType, type ReactNode } from 'react';
import { Pending } from './feedback.tsx';

/** Like React's `lazy`, without Suspense, which holds a fallback for 300 ms however fast the code arrives. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props: Props): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: unknown }>({});
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          return setOutcome({});
        },
        (error: unknown) => setOutcome({ error }),
      );
    }, []);
    return Loaded ? <Loaded {...props} /> : <Pending what="this page" {...outcome} reload={() => location.reload()} />;
  };
}
