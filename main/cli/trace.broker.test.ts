import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTopic, produce, unique } from '../../tests/support/broker.ts';
import { connectedCli } from '../../tests/support/connected-cli.ts';
import { scratchDir } from '../../tests/support/scratch.ts';

function file(name: string, content: string): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, content);
  return path;
}

test('from a registration to the writer, its owner and what is downstream', async () => {
  const [orders, invoices] = [await createTopic(unique('orders')), await createTopic(unique('invoices'))];
  await produce(orders, ['one', 'two']);
  const cli = await connectedCli();
  expect(await cli.json('producers', orders)).toMatchObject([
    { producerId: null, records: 2, app: null, owner: null, candidates: [] },
  ]);

  const apps = `- { name: checkout, metadata: { owner: shop }, output: [{ name: ${orders} }] }
- { name: billing, metadata: { owner: finance }, input: [{ name: ${orders} }], output: [{ name: ${invoices} }] }\n`;
  await cli.json('app', 'register', file('apps.yaml', apps));
  await cli.json('team', 'shop', '--chat', '#shop');
  expect(await cli.json('producers', orders)).toMatchObject([
    { app: 'checkout', owner: 'shop', grade: 'declared' },
  ]);
  expect(await cli.json('diagnose', orders)).toMatchObject([
    { contact: { chat: '#shop' }, summary: expect.stringContaining('#shop') },
  ]);
  expect((await cli.json('impact', orders))[0]).toMatchObject({ owner: 'finance' });
  expect(await cli.json('flows', 'billing')).toMatchObject([{ state: 'possible' }]);

  await cli.json(
    'app',
    'register',
    file('rival.json', JSON.stringify({ name: 'importer', output: [{ name: orders }] })),
  );
  expect(await cli.json('producers', orders)).toMatchObject([
    { app: null, owner: null, candidates: [{ app: 'checkout' }, { app: 'importer' }] },
  ]);
  await cli.json('app', 'deregister', 'importer', '--yes');
  expect(await cli.json('apps', 'importer')).toEqual([]);

  const denial = {
    repoType: 9,
    reqUser: 'nosy',
    access: 'consume',
    resource: orders,
    resType: 'topic',
    result: 0,
    evtTime: Date.now(),
  };
  expect(await cli.json('ingest', file('audit.log', `${JSON.stringify(denial)}\n`))).toMatchObject([
    { events: 1, denied: 1 },
  ]);
  expect(await cli.json('denials')).toMatchObject([{ principal: 'User:nosy', resource: orders }]);
}, 120_000);
