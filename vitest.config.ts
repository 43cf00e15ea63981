import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/**
 * Each run of a bundle makes its functions anew, and optimising them all would take a tenth of the suite's time.
 * With this, only long loops are optimised. Later versions of Node do not know the flag.
 */
const OPTIMISE_LATE = process.version.startsWith('v20.') ? ['--interrupt-budget=1500000'] : [];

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
        execArgv: OPTIMISE_LATE,
        // One more than the cores, so that none is idle while a test waits for a deadline.
        maxWorkers: availableParallelism() + 1,
        // Vitest wants a project with its own number of workers to run apart from the others.
        sequence: { groupOrder: 1 },
      }),
      project('hosts', ['test/real-hosts/**/*.test.ts']),
      project('packaging', ['test/packaging/**/*.test.ts']),
      project('browser', ['test/browser/**/*.test.ts']),
    ],
  },
});
