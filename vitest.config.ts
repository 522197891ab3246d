import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

if (!process.features.typescript) {
  throw new Error(`The tests cannot run on Node ${process.versions.node}. \`npm test\` runs them on the pinned one.`);
}

export default defineConfig({
  test: {
    include: ['{src,scripts,test}/**/*.test.{ts,tsx}'],
    // Most tests wait for other processes, so even two cores have room for three.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
