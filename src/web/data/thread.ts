import { createStore, type StoreApi } from 'zustand';
import type { LoggedEvent } from '../../domain/event.ts';
import type { OutputOf } from '../../operations/table.ts';
import { api } from './api.ts';
import { follow } from './followers.ts';
import { perFrame } from './per-frame.ts';
import { append, segmentOf, type Segment } from './segments.ts';

const SEGMENTS_WHILE_FOLLOWING = 6;
const SEGMENTS_WHILE_READING = 60;

/** The part of a task's log that the page holds: it always reaches to the newest event. */
export interface Thread {
  segments: StoreApi<readonly Segment[]>;
  readOlder(): Promise<void>;
  /** While the user reads further up, more of the past is kept. */
  setFollowing(following: boolean): void;
}

const pagesAhead = new Map<string, Promise<OutputOf<'tasks.transcript'> | undefined>>();

/** However old the page is when it is used, the stream carries on from its end. */
export function readAhead(id: string): void {
  pagesAhead.set(
    id,
    api.call('tasks.transcript', { id }).catch(() => undefined),
  );
}

export async function openThread(id: string, signal: AbortSignal): Promise<Thread> {
  const page = (await pagesAhead.get(id)) ?? (await api.call('tasks.transcript', { id }, signal));
  pagesAhead.delete(id);
  const segments = createStore<readonly Segment[]>(() => [segmentOf(page.events, page.nextBefore)]);
  let position = page.lastSeq;
  let readingOlder = false;
  let kept = SEGMENTS_WHILE_FOLLOWING;

  const batches = perFrame<LoggedEvent>((events) => segments.setState((all) => append(all, events).slice(-kept), true));
  function receive(event: LoggedEvent): void {
    position = event.seq;
    batches.add(event);
  }
  follow(id, { position: () => position, receive }, signal);

  return {
    segments,
    async readOlder() {
      const before = segments.getState()[0]?.before;
      if (!before || readingOlder) return;
      readingOlder = true;
      const { events, nextBefore } = await api
        .call('tasks.transcript', { id, before })
        .finally(() => (readingOlder = false));
      segments.setState((all) => (all[0]?.before === before ? [segmentOf(events, nextBefore), ...all] : all), true);
    },
    setFollowing(following) {
      kept = following ? SEGMENTS_WHILE_FOLLOWING : Math.max(SEGMENTS_WHILE_READING, segments.getState().length);
    },
  };
}
