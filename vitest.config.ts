import { defineConfig } from 'vitest/config';

const project = (name, include, options = {}) => ({
  test: { name, include, testTimeout: 240_000, hookTimeout: 900_000, ...options },
});

export default defineConfig({
  test: {
    // Tests mostly wait for the processes that they start.
    maxWorkers: '100%',
    globalSetup: 'test/support/build.ts',
    projects: [
      project('main', ['test/**/*.test.ts'], {
        exclude: ['test/real-hosts/**', 'test/browser/**', 'test/packaging/**'],
        globalSetup: 'test/support/temporary-folder.ts',
        // A worker keeps its modules, compiled bundles and prepared projects from one file to the next.
        isolate: false,
      }),
      project('hosts', ['test/real-hosts/**/*.test.ts']),
      project('packaging', ['test/packaging/**/*.test.ts']),
      project('browser', ['test/browser/**/*.test.ts']),
    ],
  },
});
