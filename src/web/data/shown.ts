import { create } from 'zustand';
import type { Shown } from '../../domain/spend-words.ts';
import { api } from './api.ts';

/** Both stay hidden until the engine has answered, so that neither flashes up on a shared screen. */
export const useShown = create<Shown>(() => ({ tokens: false, cost: false }));

export async function readShown(): Promise<void> {
  useShown.setState(await api.call('usage.shown', {}).catch(() => ({})));
}
