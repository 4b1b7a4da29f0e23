import { expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { Store } from '../store/store.ts';
import { Connections, withChanges } from './connections.ts';

test('work that began before the first contact cannot follow its connection to an adopted cluster', () => {
  const store = new Store(scratchDir());
  onTestFinished(() => store.close());
  const connections = new Connections(store);
  const unreached = connections.save(
    withChanges({ name: 'staging', color: 'blue' }, { bootstrap: ['kafka.invalid:9092'] }),
  );
  const meet = (clusterId: string) => () => connections.clientOptions(unreached).onClusterId(clusterId);
  meet('old')();
  expect(meet('new')).toThrow('now leads to another cluster');
  connections.replace(connections.choose('staging'), 'new', () => {});
  expect(meet('new')).toThrow('removed or replaced');
});
