import { useEffect, useEffectEvent, useState } from 'react';
import type { InputOf, OperationName, OutputOf } from '../../operations/table.ts';
import { api } from './api.ts';
import { useConnection } from './connection.ts';

export interface Reading<Data> {
  data?: Data;
  error?: unknown;
  reload: () => void;
}

/**
 * Reads something from the engine: again when `key` or `revision` changes, and after being offline. A null key reads
 * nothing. What was read stays in view while only the revision changes. What `keepsItselfFresh` is read again after
 * being offline only if it failed.
 */
export function useReading<Data>(
  key: string | null,
  read: (signal: AbortSignal) => Promise<Data>,
  { revision, keepsItselfFresh = false }: { revision?: string | number; keepsItselfFresh?: boolean } = {},
): Reading<Data> {
  const [outcome, setOutcome] = useState<{ key: string; data?: Data; error?: unknown }>();
  const [reloads, setReloads] = useState(0);
  const reload = (): void => setReloads((count) => count + 1);
  const onReturn = useEffectEvent(() => (!keepsItselfFresh || outcome?.error) && reload());
  useEffect(() => useConnection.subscribe(({ offline }) => offline || onReturn()), []);
  const start = useEffectEvent(read);

  useEffect(() => {
    if (key === null) return undefined;
    const controller = new AbortController();
    const settle = (result: { data: Data } | { error: unknown }): void => {
      if (controller.signal.aborted) return;
      setOutcome((before) => ({ key, data: before?.key === key ? before.data : undefined, ...result }));
    };
    start(controller.signal).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error }),
    );
    return () => controller.abort();
  }, [key, revision, reloads]);

  return { ...(outcome?.key === key && outcome), reload };
}

export function useCall<Name extends OperationName>(
  name: Name,
  input: InputOf<Name> | null,
  revision?: string | number,
): Reading<OutputOf<Name> | undefined> {
  const read = async (signal: AbortSignal) => (input === null ? undefined : api.call(name, input, signal));
  return useReading(input === null ? null : JSON.stringify([name, input]), read, { revision });
}
