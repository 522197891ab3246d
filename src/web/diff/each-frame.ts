const MAX_FRAMES = 120;

const pending = new Map<string, number>();

/** The viewer draws in its own time, so this tries at each frame until it is done. A later call for the same job wins. */
export function eachFrameUntil(job: 'scroll' | 'focus', isDone: () => boolean, framesLeft = MAX_FRAMES): void {
  cancelAnimationFrame(pending.get(job) ?? 0);
  if (isDone() || framesLeft === 0) return;
  pending.set(
    job,
    requestAnimationFrame(() => eachFrameUntil(job, isDone, framesLeft - 1)),
  );
}
