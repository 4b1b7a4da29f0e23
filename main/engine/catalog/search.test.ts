import { expect, test } from 'vitest';
import { fill } from '../../../scripts/bench/scale/fill.ts';
import { CLUSTER_ID } from '../../../scripts/bench/scale/generated-cluster.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';

async function generated() {
  const dataDir = scratchDir();
  await fill(dataDir, { topics: 60, fields: 360, groups: 20, acls: 50, events: 90 });
  const laptop = openLaptop({ dataDir });
  const names = async (query: string, limit?: number) =>
    (await laptop.call('catalog.search', { query, limit })).map(({ name }) => name);
  return { ...laptop, names };
}

test('a limit gives the start of the whole list, whichever shortcut it allows', async () => {
  const { call, names } = await generated();
  const unseen = ['e', 'pay', 'payments.gone'].map((name) => kafkaId(CLUSTER_ID, 'topic', name));
  const noted = [...unseen, 'app://payments', 'app://e-mail', 'payments.orders.created.eu.v1#value.id'];
  for (const entity of noted)
    await call('metadata.edit', {
      targets: [{ entity }],
      changes: [{ field: 'description', value: 'About orders' }],
      wait: false,
    });
  for (const query of ['e', 'PAY', 'v1', 'orders', 'user', 'record each', 'tag:tier-2', 'kind:group a', '']) {
    const all = await names(query);
    expect(all.length, query).toBeGreaterThan(3);
    for (const limit of [1, 2, 4]) expect(await names(query, limit), query).toEqual(all.slice(0, limit));
  }
});

test("LIKE's wildcards stand for themselves", async () => {
  const { names } = await generated();
  expect([...(await names('%')), ...(await names('v_')), ...(await names('\\'))]).toEqual([]);
});

test('a field is found by a word of its topic, or of its path', async () => {
  const { names } = await generated();
  const topic = 'payments.orders.created.eu.v1';
  expect(await names(`${topic} created_`)).toEqual([`${topic}#value.created_at`]);
  expect((await names(`${topic} id`))[0]).toBe(`${topic}#value.id`);
  expect(await names('value.cre created_at')).toHaveLength(60);
});
