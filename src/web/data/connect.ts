import { watch } from '../../client/watch.ts';
import { hasCode } from '../../domain/errors.ts';
import { api, listenForSignIn, useAccess } from './api.ts';
import { setOffline } from './connection.ts';
import { unfollow, useFollowers } from './followers.ts';
import { readShown } from './shown.ts';
import { forgetTask, refreshTasks, streamedTasks } from './task-store.ts';

const PRESENCE_MS = 60_000;
const RETRY_AFTER_REFUSAL_MS = 2000;

let stream = new AbortController();
let reopening: ReturnType<typeof setTimeout> | undefined;

/** Keeps this tab's one event stream open while it is visible. Browsers allow only six connections to a host. */
export function connect(): void {
  listenForSignIn();
  document.addEventListener('visibilitychange', () => reopen());
  useAccess.subscribe((now, before) => now.signedOut !== before.signedOut && reopen());
  useFollowers.subscribe(() => reopen());
  // A hidden tab has no stream, and a background engine that hears from nobody leaves.
  setInterval(() => {
    if (document.hidden) api.call('health', {}).catch(() => {});
  }, PRESENCE_MS);
  void refreshTasks();
  reopen();
}

/** The timer lets several changes share one new connection. */
function reopen(delayMs = 0): void {
  stream.abort();
  clearTimeout(reopening);
  if (!document.hidden && !useAccess.getState().signedOut) reopening = setTimeout(open, delayMs);
}

function open(): void {
  stream = new AbortController();
  const { signal } = stream;
  const followers = useFollowers.getState();
  watch(api, {
    signal,
    follow: Object.fromEntries([...followers].map(([id, follower]) => [id, follower.position()])),
    onOpen() {
      setOffline(false);
      void readShown();
      void refreshTasks();
    },
    onOffline: () => setOffline(true),
    onTask: (task) => streamedTasks.add(task),
    onRemoved: drop,
    onEvent: (id, event) => followers.get(id)?.receive(event),
  }).catch((error: unknown) => {
    if (signal.aborted) return;
    if (hasCode(error, 'not_found')) [...followers.keys()].forEach(dropIfGone);
    else setOffline(true);
    reopen(RETRY_AFTER_REFUSAL_MS);
  });
}

function drop(id: string): void {
  forgetTask(id);
  unfollow(id);
}

/** One followed task that was removed while the stream was closed makes the engine refuse all of it. */
function dropIfGone(id: string): void {
  api.call('tasks.get', { id }).catch((error: unknown) => hasCode(error, 'not_found') && drop(id));
}
