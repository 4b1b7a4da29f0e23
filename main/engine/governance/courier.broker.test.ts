import { expect, onTestFinished, test, vi } from 'vitest';
import { createTopic, unique } from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { Connections } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { Rush } from '../intake/rush.ts';
import { Store } from '../store/store.ts';
import { Courier } from './courier.ts';

test("the follower's round wakes the screens only if it has news", async () => {
  const [topic, governanceTopic] = [await createTopic(unique('quiet')), unique('_headwater')];
  const [ana, ben] = [await connectedLaptop({ governanceTopic }), await connectedLaptop({ governanceTopic })];
  for (const { call } of [ana, ben]) await call('sync.run', { sample: 'none' });

  const [store, emit] = [new Store(ana.dataDir), vi.fn()];
  const connections = new Connections(store);
  onTestFinished(() => (connections.closeClients(), store.close()));
  const [now, closing] = [() => new Date().toISOString(), new AbortController().signal];
  const courier = new Courier({
    store,
    connections,
    emit,
    now,
    closing,
    rush: new Rush(),
  } as unknown as Context);
  const round = () => courier.exchange(connections.choose('test').key, { retryBlocked: false });

  await round();
  emit.mockClear();
  await round();
  expect(emit).not.toHaveBeenCalled();

  await ben.call('metadata.edit', {
    targets: [{ entity: topic }],
    changes: [{ field: 'owner', value: 'payments' }],
  });
  await expect.poll(() => round().then(() => store.count('SELECT count(*) FROM decisions'))).toBe(1);
  expect(emit).toHaveBeenCalledWith({ type: 'changed' });
});
