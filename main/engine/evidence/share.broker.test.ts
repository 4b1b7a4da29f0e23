import { expect, test } from 'vitest';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const hour = (number: number) => new Date(Date.UTC(2026, 2, 1, number)).toISOString();
const edge = (lastSeen: string) =>
  ({
    subject: 'app://billing',
    field: 'edge:writes:kafka://c/topic/orders',
    grade: 'observed',
    lastSeen,
  }) as const;

async function team() {
  const workspace = newWorkspace();
  const join = async (settings = {}) => {
    const laptop = await workspace.laptop(settings);
    return { ...laptop, ...evidenceOf(laptop) };
  };
  return { ...workspace, join, ana: await join(), ben: await join() };
}

test('a sighting is sent when it changes and once a day, under one key, and a tombstone takes it back', async () => {
  const { ana, ben, records } = await team();
  for (const time of [1, 2, 30]) {
    ana.see('connect/prod east', [edge(hour(time))]);
    await ana.exchange();
  }
  expect((await records()).map(({ event }) => event.time)).toEqual([hour(1), hour(30)]);
  ana.see('connect/prod east', [], { complete: true, time: hour(31) });
  await ana.exchange();
  await ben.exchange();
  expect(new Set((await records()).map(({ key }) => key)).size).toBe(1);
  expect(ben.facts()).toEqual(ana.facts());
  expect(ben.facts()[0]!.evidence).toMatchObject([
    {
      source: 'connect/prod east',
      grade: 'observed',
      firstSeen: hour(1),
      lastSeen: hour(30),
      endedAt: hour(31),
    },
  ]);

  ben.forget('connect/prod east');
  await ben.exchange();
  await ana.exchange();
  expect([ana.facts(), ben.facts()]).toEqual([[], []]);
});

test('an older log that is read later widens what the team knows, and never narrows it', async () => {
  const { ana, ben, join } = await team();
  ana.see('log', [edge(hour(100))]);
  await ana.exchange();
  ben.see('log', [edge(hour(1))]);
  await ben.exchange();
  expect((await join()).facts()[0]!.evidence).toMatchObject([{ firstSeen: hour(1), lastSeen: hour(100) }]);
});

test('a read-only laptop, and a source that is not shared, publish nothing', async () => {
  const { ana, join, create, records } = await team();
  await create();
  const viewer = await join({ mode: 'read-only' });
  viewer.see('log', [edge(hour(1))]);
  ana.see('naming', [edge(hour(1))], { shared: false });
  await Promise.all([viewer.exchange(), ana.exchange()]);
  expect(await records()).toEqual([]);
  expect(viewer.facts()).toHaveLength(1);
});
