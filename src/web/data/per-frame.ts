const MAX_PENDING = 5000;

interface Batcher<Entry> {
  add(entry: Entry): void;
  flush(): void;
}

/** Collects entries and applies them once a frame, or sooner when frames do not come. */
export function perFrame<Entry>(apply: (entries: Entry[]) => void): Batcher<Entry> {
  const pending: Entry[] = [];
  function flush(): void {
    if (pending.length > 0) apply(pending.splice(0));
  }
  function add(entry: Entry): void {
    if (pending.push(entry) === 1) requestAnimationFrame(flush);
    else if (pending.length >= MAX_PENDING) flush();
  }
  return { add, flush };
}
