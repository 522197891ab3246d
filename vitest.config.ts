import { defineConfig } from 'vitest/config';

if (!process.features.typescript) {
  throw new Error(`The tests cannot run on Node ${process.versions.node}. \`npm test\` runs them on the pinned one.`);
}

export default defineConfig({
  test: {
    include: ['{src,scripts,test}/**/*.test.{ts,tsx}'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
