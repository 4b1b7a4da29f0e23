import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { atlasRecords } from '../../../tests/support/atlas.ts';
import { Notifications } from './notifications.ts';

const about = (guid: string) => ({
  type: 'ENTITY_NOTIFICATION_V2',
  operationType: 'ENTITY_UPDATE',
  entity: { guid, typeName: 'kafka_topic' },
});
const envelope = (more: object) => JSON.stringify({ version: { version: '1.0.0' }, ...more });

function reader() {
  const notifications = new Notifications();
  let offset = 0n;
  const read = (...records: string[]) =>
    records.flatMap((record) => notifications.read(Buffer.from(record), offset++, 0)?.guid ?? []);
  return { notifications, read };
}

test.each([{}, { gzip: true }, { parts: 3 }, { gzip: true, parts: 3 }])(
  'a message packed as %o is read',
  (packing) => {
    expect(reader().read(...atlasRecords(about('a'), packing))).toEqual(['a']);
  },
);

test('the offset is held at a first part until its message is whole', () => {
  const { notifications, read } = reader();
  const [[a0, a1, a2], [b0, b1]] = [
    atlasRecords(about('a'), { gzip: true, parts: 3 }),
    atlasRecords(about('b'), { parts: 2 }),
  ];
  expect(read(...atlasRecords(about('x')), a0!, b0!, a2!, a2!, ...atlasRecords(about('y')))).toEqual([
    'x',
    'y',
  ]);
  expect(notifications.heldOffset).toBe(1n);
  expect([read(a1!), notifications.heldOffset]).toEqual([['a'], 2n]);
  expect([read(b1!), notifications.heldOffset]).toEqual([['b'], undefined]);
  expect(notifications.takeSetAside(0)).toEqual([]);
});

test('parts that never come are given up on, by age and by number', () => {
  const { notifications, read } = reader();
  read(...Array.from({ length: 101 }, () => atlasRecords(about('a'), { parts: 2 })[0]!));
  expect(notifications.takeSetAside(899_999)).toEqual([
    { offset: 0n, reason: expect.stringContaining('Too much') },
  ]);
  expect(notifications.takeSetAside(900_000)).toHaveLength(100);
  expect(notifications.heldOffset).toBeUndefined();
});

test.each([
  ['not JSON', 'hunter2'],
  ['above 1.0.0', JSON.stringify({ version: { version: '1.1.0' }, message: about('a') })],
  ['version 2', envelope({ message: { type: 'ENTITY_NOTIFICATION_V1', secret: 'hunter2' } })],
  ['version 2', envelope({ message: null })],
  ['damaged', envelope({ msgCompressionKind: 'GZIP', message: 'hunter2' })],
  [
    '32 MiB',
    envelope({
      msgCompressionKind: 'GZIP',
      message: gzipSync(Buffer.alloc(33 * 2 ** 20), { level: 1 }).toString('base64'),
    }),
  ],
  ['first part', atlasRecords(about('a'), { parts: 2 })[1]!],
  ['a place', envelope({ msgId: 'm', msgSplitIdx: 2, msgSplitCount: 2, message: 'x' })],
])('a bad record is set aside (%s), and the next is read', (reason, record) => {
  const { notifications, read } = reader();
  expect(read(record, ...atlasRecords(about('next')))).toEqual(['next']);
  const setAside = notifications.takeSetAside(0);
  expect(setAside).toEqual([{ offset: 0n, reason: expect.stringContaining(reason) }]);
  expect(setAside[0]!.reason).not.toContain('hunter2');
});
