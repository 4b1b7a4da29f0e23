import { expect, onTestFinished, test } from 'vitest';
import type { ResetTarget } from '../../../../shared/contract/changes.ts';
import {
  createTopic,
  grant,
  kafka,
  produce,
  testUser,
  unique,
  withAdmin,
} from '../../../../tests/support/broker.ts';
import { operator } from '../../../../tests/support/changes.ts';
import { loggedInAs } from '../../../../tests/support/workspace.ts';

const START_MS = Date.now() - 60_000;

/** Ten records in each of two partitions, and a commit at 4 in the first. */
async function stoppedGroup() {
  const [topic, group] = [await createTopic(unique('orders'), { partitions: 2 }), unique('billing')];
  await produce(
    topic,
    [0, 1].flatMap((partition) =>
      Array.from({ length: 10 }, (_, at) => ({
        partition,
        value: 'x',
        timestamp: String(START_MS + at * 1000),
      })),
    ),
  );
  const ana = await operator();
  await ana.change({
    kind: 'offsets-reset',
    group,
    topics: [{ topic, partitions: [0] }],
    to: { type: 'offset', offset: '4' },
  });
  const commits = () =>
    withAdmin(async (admin) =>
      (await admin.fetchOffsets({ groupId: group, topics: [topic] }))[0].partitions
        .sort((a, b) => a.partition - b.partition)
        .map(({ offset }) => Number(offset)),
    );
  return { ...ana, topic, group, commits };
}

test('offsets are reset to each kind of target, within the log, and undone to no commit where there was none', async () => {
  const { group, change, undo, commits } = await stoppedGroup();
  const reset = (to: ResetTarget) => change({ kind: 'offsets-reset', group, to });

  await reset({ type: 'shift', by: -3 });
  expect(await commits()).toEqual([1, -1]);
  await undo(await reset({ type: 'latest' }));
  expect(await commits()).toEqual([1, -1]);

  const cases: [ResetTarget, number][] = [
    [{ type: 'time', time: new Date(START_MS + 6500).toISOString() }, 7],
    [{ type: 'earliest' }, 0],
    [{ type: 'time', time: new Date(START_MS + 3_600_000).toISOString() }, 10],
    [{ type: 'shift', by: -50 }, 0],
    [{ type: 'offset', offset: '9007199254740993' }, 10],
  ];
  for (const [to, offset] of cases) {
    await reset(to);
    expect(await commits(), JSON.stringify(to)).toEqual([offset, offset]);
  }
});

test('a live group is neither reset nor deleted, also when it came alive after the plan', async () => {
  const { group, topic, plan, planRefusal, applyRefusal, commits } = await stoppedGroup();
  const reset = { kind: 'offsets-reset', group, to: { type: 'earliest' } } as const;
  const planned = await plan(reset);

  const consumer = kafka('billing-1').consumer({ groupId: group, maxWaitTimeInMs: 100 });
  onTestFinished(() => consumer.disconnect());
  await consumer.subscribe({ topic });
  await consumer.run({ autoCommit: false, eachMessage: async () => {} });

  expect(await applyRefusal(planned)).toMatchObject({ code: 'changed-since-plan' });
  for (const change of [reset, { kind: 'group-delete', group } as const])
    expect(await planRefusal(change)).toMatchObject({
      code: 'group-live',
      message: expect.stringContaining('billing-1'),
    });
  expect(await commits()).toEqual([4, -1]);
});

test('a deleted group comes back with its offsets, and a misspelt one is not created', async () => {
  const { group, change, undo, commits, planRefusal } = await stoppedGroup();
  const deleted = await change({ kind: 'group-delete', group });
  expect((await withAdmin((admin) => admin.listGroups())).groups.map(({ groupId }) => groupId)).not.toContain(
    group,
  );
  expect(await planRefusal({ kind: 'offsets-reset', group, to: { type: 'latest' } })).toMatchObject({
    code: 'not-found',
  });
  await undo(deleted);
  expect(await commits()).toEqual([4, -1]);
});

test('a login that cannot see a group’s topic is told that deleting the group loses more than is listed', async () => {
  const [{ group, plan }, user] = [await stoppedGroup(), testUser(64)];
  await grant(user.username, { group, operations: ['DELETE'] });
  const change = { kind: 'group-delete', group } as const;
  expect((await (await operator(loggedInAs(user))).plan(change)).warnings.join()).toContain('hidden topics');
  expect((await plan(change)).warnings.join()).not.toContain('hidden topics');
});
