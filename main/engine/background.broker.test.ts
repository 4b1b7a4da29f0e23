import { expect, test, vi } from 'vitest';
import { connectedLaptop } from '../../tests/support/laptop.ts';

vi.mock('./refresh-pace.ts', async (original) => ({
  ...(await original()),
  pausesAfter: () => ({ usualMs: 10, unattendedMs: 3_600_000 }),
}));

test.each(['someone comes', 'an alert is set'])('an unattended cluster rests until %s', async (news) => {
  const isPresent = vi.fn(() => false);
  const { call } = await connectedLaptop({}, { background: true, audience: { firstScreenMs: 0, isPresent } });
  const syncedAt = async () => (await call('sync.summary', {}))[0]!.syncedAt;
  const looks = () => isPresent.mock.calls.length;

  await expect.poll(looks).toBeGreaterThan(0);
  const [first, looksBefore] = [await syncedAt(), looks()];
  await expect.poll(looks).toBeGreaterThan(looksBefore + 1);
  expect([first, await syncedAt()]).toEqual([expect.any(String), first]);

  if (news === 'someone comes') isPresent.mockReturnValue(true);
  else await call('alerts.add', { kind: 'offline' });
  await expect.poll(syncedAt).not.toBe(first);
});
