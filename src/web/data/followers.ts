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
  signal.addEventListener('abort', () => {
    useFollowers.setState((all) => new Map([...all].filter(([, other]) => other !== follower)), true);
  });
}
