import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { webAssemblyText } from './scripts/setup/vite-plugins.ts';
import { alias } from './vite.config.ts';

const shared = {
  expect: { poll: { timeout: 30_000 } },
  server: { deps: { inline: [/@platformatic\/kafka/] } },
};

export default defineConfig({
  plugins: [webAssemblyText],
  resolve: { alias },
  test: {
    globalSetup: 'tests/support/build-setup.ts',
    projects: [
      {
        extends: true,
        test: {
          ...shared,
          name: 'unit',
          include: ['{main,shared,renderer,scripts,tests}/**/*.test.ts'],
          exclude: ['**/*.broker.test.ts', 'tests/integration/**'],
          maxWorkers: availableParallelism(),
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          ...shared,
          name: 'broker',
          include: ['{main,tests}/**/*.broker.test.ts'],
          globalSetup: 'tests/support/broker-setup.ts',
          // These mostly wait for the broker.
          maxWorkers: 3,
          sequence: { groupOrder: 1 },
          testTimeout: 120_000,
          hookTimeout: 180_000,
        },
      },
      {
        extends: true,
        test: {
          ...shared,
          name: 'integration',
          include: ['tests/integration/**/*.test.ts'],
          maxWorkers: 2,
          sequence: { groupOrder: 2 },
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
