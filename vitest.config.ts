import { defineConfig } from 'vitest/config';

const project = (name, include, exclude = []) => ({
  test: { name, include, exclude, testTimeout: 240_000, hookTimeout: 900_000 },
});

export default defineConfig({
  test: {
    // Tests mostly wait for the processes that they start.
    maxWorkers: '100%',
    globalSetup: 'test/support/build.ts',
    projects: [
      project('main', ['test/**/*.test.ts'], ['test/real-hosts/**', 'test/browser/**', 'test/packaging/**']),
      project('hosts', ['test/real-hosts/**/*.test.ts']),
      project('packaging', ['test/packaging/**/*.test.ts']),
      project('browser', ['test/browser/**/*.test.ts']),
    ],
  },
});
