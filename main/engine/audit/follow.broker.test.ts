import { expect, test } from 'vitest';
import { createTopic, deleteTopic, produce, unique } from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { edgesOf } from '../../../tests/support/lineage.ts';

let sequence = 0;
const event = (reqUser: string, access: string, resource: string, result = 1) => ({
  value: JSON.stringify({
    repoType: 9,
    repo: 'kafka',
    reqUser,
    access,
    resource,
    resType: 'topic',
    result,
    evtTime: Date.now(),
    id: `e-${sequence++}`,
  }),
});

test('a followed topic is read once as it grows, and a deletion counts only when the cluster confirms it', async () => {
  const [audit, kept, gone] = [unique('audit'), unique('kept'), unique('gone')];
  for (const topic of [audit, kept, gone]) await createTopic(topic);
  const laptop = await connectedLaptop();
  const { call } = laptop;
  const written = async () => (
    await call('sync.run', {}),
    await edgesOf(laptop, { entity: 'principal:User:writer' })
  );
  await call('sync.run', {});
  await call('logs.follow', { topic: audit });

  await produce(audit, [
    event('writer', 'publish', kept),
    event('writer', 'publish', gone),
    event('nosy', 'consume', kept, 0),
    { value: 'noise' },
  ]);
  expect(await written()).toEqual([`User:writer > ${gone} (observed)`, `User:writer > ${kept} (observed)`]);

  await deleteTopic(gone);
  await produce(audit, [event('admin', 'delete', kept), event('admin', 'delete', gone)]);
  await expect.poll(written, { timeout: 30_000 }).toEqual([`User:writer > ${kept} (observed)`]);
  expect(await call('denials.list', {})).toMatchObject([{ principal: 'User:nosy', count: 1 }]);
  expect(await call('logs.list', {})).toMatchObject({
    reads: [{ events: 5, skipped: 1 }],
    followed: [{ topic: audit, problem: null }],
  });
});
