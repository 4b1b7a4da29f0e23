import { expect, onTestFinished, test } from 'vitest';
import { ATLAS_LOGIN, atlasRecords } from '../../../tests/support/atlas.ts';
import { atlasForTest } from '../../../tests/support/atlas-scene.ts';
import { createTopic, produce, testBroker, unique, withAdmin } from '../../../tests/support/broker.ts';
import { RANGER_PASSWORD, startRanger } from '../../../tests/support/ranger.ts';
import { startService } from '../../../tests/support/service.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const SOON = { timeout: 90_000, interval: 200 };

test('push, notification and import settle with no echo, and a killed service loses nothing', async () => {
  const workspace = newWorkspace();
  const [topic, entities] = await Promise.all([
    createTopic(unique('orders')),
    createTopic(unique('ATLAS_ENTITIES')),
    workspace.create(),
  ]);
  const [subject, name] = [`kafka://${testBroker().clusterId}/topic/${topic}`, `${topic}@primary`];
  const atlas = await atlasForTest({ notify: (records) => produce(entities, records) });
  atlas.others.topic(topic, { owner: 'data-office' });
  const ranger = await startRanger();
  onTestFinished(ranger.stop);

  const server = {
    url: atlas.url,
    login: { username: ATLAS_LOGIN.username, password: { env: 'ATLAS_PASSWORD' } },
    topics: [topic],
  };
  const service = await startService({
    env: {
      ATLAS_PASSWORD: ATLAS_LOGIN.password,
      RANGER_PASSWORD,
    },
    config: {
      sessionTimeoutMs: 6000,
      clusters: [{ name: 'test', bootstrap: testBroker().plaintext, governanceTopic: workspace.topic }],
      destinations: [
        { name: 'catalog', type: 'atlas', ...server, syncSeconds: 0.5, verifyMinutes: 0.02 },
        {
          name: 'guard',
          type: 'ranger',
          url: ranger.url,
          login: { username: 'admin', password: { env: 'RANGER_PASSWORD' } },
        },
      ],
      atlas: [{ name: 'corp', ...server, notifications: { topic: entities } }],
    },
  });
  onTestFinished(service.close);
  const laptop = await workspace.laptop();
  const show = () => laptop.exchange().then(() => laptop.call('entities.get', { entity: subject }));
  const status = () =>
    laptop.exchange().then(async () => (await laptop.call('atlas.sources', {}))[0]?.service);
  const set = (field: string, value: boolean) =>
    laptop.call('metadata.edit', { targets: [{ entity: subject }], changes: [{ field, value }] });
  const fromAtlas = async () =>
    (await workspace.records()).flatMap(({ event }) =>
      event?.source.endsWith('/atlas/corp') ? `${event.data.field}=${event.data.value}` : [],
    );
  const lag = () =>
    withAdmin(async (admin) => {
      const [group] = await admin.fetchOffsets({
        groupId: `${workspace.topic}-atlas-corp`,
        topics: [entities],
      });
      return (
        Number((await admin.fetchTopicOffsets(entities))[0]!.high) - Number(group!.partitions[0]!.offset)
      );
    });
  const searches = () => atlas.requests.filter(({ path }) => path === '/search/basic').length;
  /** Every notification is read, and everything has been compared with Atlas again. */
  async function settle() {
    await expect.poll(lag, SOON).toBe(0);
    const [writes, before] = [atlas.writes().length, searches()];
    await expect.poll(searches, SOON).toBeGreaterThan(before + 2);
    expect(atlas.writes().slice(writes)).toEqual([]);
  }

  await expect.poll(show, SOON).toMatchObject({ owner: 'data-office' });
  await set('tag:gdpr-art9', true);
  await expect.poll(() => atlas.tagsOn(name), SOON).toEqual(['hw.gdpr_2Dart9']);
  atlas.others.classify(name, 'Gold');
  atlas.others.put('Process', { qualifiedName: 'job-1', name: 'loader' }, { inputs: [name] });
  await atlas.others.flush();
  await expect.poll(show, SOON).toMatchObject({ tags: ['Gold', 'gdpr-art9'] });
  await expect.poll(() => ranger.tags.typesOn(topic), SOON).toContain('Gold');
  await set('tag:gdpr-art9', false);
  await expect.poll(() => atlas.tagsOn(name), SOON).toEqual(['Gold']);
  await settle();
  const imported = ['owner=data-office', 'tag:Gold=true', 'exists=true', `edge:reads:${subject}=true`];
  expect(await fromAtlas()).toEqual(imported);

  // While Atlas cannot be read, and while a message lacks a part, the offset stays.
  atlas.failWith(() => 503);
  atlas.others.remove('job-1');
  await atlas.others.flush();
  await expect.poll(status, SOON).toMatchObject({ problem: { code: expect.stringContaining('busy') } });
  expect(await lag()).toBe(1);
  atlas.find(name)!.classifications = [];
  const entity = atlas.graph.header(atlas.find(name)!);
  const [first, second] = atlasRecords(
    { type: 'ENTITY_NOTIFICATION_V2', operationType: 'CLASSIFICATION_DELETE', entity },
    { gzip: true, parts: 2 },
  );
  await produce(entities, ['hunter2', first!]);
  atlas.failWith();
  await expect.poll(status, SOON).toMatchObject({
    problem: null,
    following: entities,
    setAside: [{ reason: expect.stringContaining('not JSON') }],
  });
  await expect.poll(lag, SOON).toBe(1);
  expect((await show()).tags).toEqual(['Gold']);

  await service.kill();
  await produce(entities, [second!]);
  await service.restart();
  await expect.poll(show, SOON).toMatchObject({ tags: [] });
  await expect.poll(() => ranger.tags.typesOn(topic), SOON).toEqual([]);
  await settle();
  expect((await fromAtlas()).slice(imported.length).sort()).toEqual([
    `edge:reads:${subject}=null`,
    'exists=null',
    'tag:Gold=null',
  ]);
  expect(service.output() + JSON.stringify(await workspace.records())).not.toMatch(/hunter2|atlas-s3cret/);
}, 300_000);

test('without notifications the service reads Atlas again and again, and writes only news', async () => {
  const [workspace, atlas] = [newWorkspace(), await atlasForTest()];
  const login = { username: ATLAS_LOGIN.username, password: { env: 'HEADWATER_TEST_ATLAS_PASSWORD' } };
  await workspace.create();
  const service = await startService({
    config: {
      clusters: [{ name: 'test', bootstrap: testBroker().plaintext, governanceTopic: workspace.topic }],
      atlas: [{ name: 'corp', url: atlas.url, login, topics: [unique('none')], everyMinutes: 0.01 }],
    },
  });
  onTestFinished(service.close);
  const rounds = () => atlas.requests.filter(({ path }) => path === '/types/typedefs').length;
  await expect.poll(rounds, SOON).toBeGreaterThan(1);
  atlas.others.term('Business', { name: 'Order' });
  await expect.poll(rounds, SOON).toBeGreaterThan(rounds() + 2);
  const events = (await workspace.records()).filter(({ event }) => event?.source.endsWith('/atlas/corp'));
  expect(events).toMatchObject([
    { event: { subject: 'term://Order', data: { field: 'exists', value: true } } },
  ]);
  expect(await service.stop()).toBe(0);
}, 200_000);
