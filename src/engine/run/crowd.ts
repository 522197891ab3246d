/** Above any default of `maxParallel`. */
const CROWD = 17;
/** V8's own values, and ours. */
const ROOMY = '--semi-space-growth-factor=2 --heap-growing-percent=0';
const FRUGAL = '--semi-space-growth-factor=1 --heap-growing-percent=30';

let isFrugal = false;

/** A run holds about 250 kB, but V8 answers the garbage of a hundred by taking some 200 MB more, unless told not to. */
export function fitHeapTo(runs: number): void {
  if (isFrugal ? runs > 0 : runs < CROWD) return;
  isFrugal = !isFrugal;
  process.getBuiltinModule('node:v8').setFlagsFromString(isFrugal ? FRUGAL : ROOMY);
}
