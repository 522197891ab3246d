import { create } from 'zustand';
import type { LoggedEvent } from '../../domain/event.ts';

interface Follower {
  /** The sequence number of the last event it has. */
  position(): number;
  receive(event: LoggedEvent): void;
}

/** Who wants which task's events. A task is on a page once, so it has one follower at most. */
export const useFollowers = create<ReadonlyMap<string, Follower>>(() => new Map());

export function follow(taskId: string, follower: Follower, signal: AbortSignal): void {
  if (signal.aborted) return;
  useFollowers.setState((all) => new Map(all).set(taskId, follower), true);
  signal.addEventListener('abort', () => useFollowers.getState().get(taskId) === follower && unfollow(taskId));
}

export function unfollow(taskId: string): void {
  useFollowers.setState((all) => (all.has(taskId) ? new Map([...all].filter(([id]) => id !== taskId)) : all), true);
}
