import { expect, onTestFinished, test } from 'vitest';
import { loadRecording } from '../../../scripts/demo/recording.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { Connections } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { Store } from '../store/store.ts';
import { loadLandscape } from './landscape.ts';

test('what was read for an outdated copy of a connection is not given to other callers', () => {
  const dataDir = scratchDir();
  loadRecording(dataDir);
  const store = new Store(dataDir);
  onTestFinished(() => store.close());
  const connections = new Connections(store);
  const load = (changes = {}) =>
    loadLandscape({ store } as Context, [{ ...connections.choose(undefined), ...changes }]);
  expect(load({ workspace: null }).apps.size).toBe(0);
  expect(load().apps.size).toBeGreaterThan(0);
  expect(load()).toBe(load());
});
