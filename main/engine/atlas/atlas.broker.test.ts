import { expect, onTestFinished, test } from 'vitest';
import { atlasForTest, withAtlas } from '../../../tests/support/atlas-scene.ts';
import { createTopic, deleteTopic, grant, revoke, testUser, unique } from '../../../tests/support/broker.ts';
import { loggedInAs, newWorkspace } from '../../../tests/support/workspace.ts';

async function scene() {
  const [atlas, workspace, prefix] = [await atlasForTest(), newWorkspace(), unique('shop')];
  await workspace.create();
  const laptop = async (settings = {}) =>
    withAtlas(await workspace.laptop(settings), atlas, { topics: [`${prefix}.*`] });
  return { atlas, workspace, prefix, laptop };
}

test('a topic is deleted in Atlas only once the cluster says that it is gone, and only if it is ours alone', async () => {
  const { atlas, workspace, prefix, laptop } = await scene();
  const topics = await Promise.all(
    ['hidden', 'gone', 'tagged'].map((name) => createTopic(`${prefix}.${name}`)),
  );
  const [, gone, tagged] = topics as [string, string, string];
  atlas.others.topic(`${prefix}.theirs`);
  await (await laptop()).push();
  atlas.others.classify(`${tagged}@primary`, 'Legal hold');
  await Promise.all([gone, tagged].map(deleteTopic));
  const statuses = () => [...topics, `${prefix}.theirs`].map((name) => atlas.find(`${name}@primary`)?.status);

  const user = testUser(44);
  onTestFinished(() => revoke(user.username));
  const narrow = await laptop(loggedInAs(user));
  await expect(narrow.push()).rejects.toMatchObject({
    problem: { message: expect.stringContaining('Nothing was pushed') },
  });
  await grant(user.username, { topic: workspace.topic, operations: ['READ'] });
  await narrow.push();
  expect(statuses()).toEqual(['ACTIVE', 'ACTIVE', 'ACTIVE', 'ACTIVE']);

  await grant(
    user.username,
    ...[gone, tagged, `${prefix}.theirs`].map((topic) => ({ topic, operations: ['DESCRIBE' as const] })),
  );
  expect((await narrow.push()).omitted).toMatchObject([{ names: [`${tagged}@primary`] }]);
  expect(statuses()).toEqual(['ACTIVE', 'DELETED', 'ACTIVE', 'ACTIVE']);
  expect((await narrow.pull()).omitted).toMatchObject([{ reason: 'test has no such topic', count: 2 }]);
});

test("an import reaches the team, a teammate's later one ends it for both, and read-only mode writes nothing", async () => {
  const { atlas, workspace, prefix, laptop } = await scene();
  const topic = await createTopic(`${prefix}.orders`);
  const [ana, ben, viewer] = [await laptop(), await laptop(), await laptop({ mode: 'read-only' })];
  atlas.others.topic(topic);
  atlas.others.classify(`${topic}@primary`, 'Gold');
  expect(await viewer.pull()).toMatchObject({
    changes: [{ detail: 'Gold' }],
    unshared: { code: 'read-only' },
  });
  await expect(viewer.push()).rejects.toMatchObject({ problem: { code: 'read-only' } });
  expect([await workspace.records(), atlas.writes()]).toEqual([[], []]);

  await ana.pull();
  expect((await ben.pull()).changes).toEqual([]);
  const [{ event }, ...more] = (await workspace.records()) as [any];
  expect([event.source, event.data.field, event.data.grade, more]).toEqual([
    'headwater://evidence/atlas/corp',
    'tag:Gold',
    'declared',
    [],
  ]);

  atlas.others.unclassify(`${topic}@primary`, 'Gold');
  expect((await (await laptop()).pull()).changes).toMatchObject([{ action: 'remove' }]);
  await ana.call('sync.run', { sample: 'none' });
  expect(await ana.tags(topic)).toEqual([]);
});
