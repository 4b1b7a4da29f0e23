import { expect, onTestFinished, test } from 'vitest';
import type { EventFilter } from '../../../shared/service/destinations/common.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { parseEvent } from '../governance/events.ts';
import { writeLedger } from '../governance/ledger.ts';
import { Store } from '../store/store.ts';
import { Echoes } from './echoes.ts';
import { eventFilter } from './filter.ts';
import { toOutgoing, withoutErased } from './outgoing.ts';
import { noteWhatIsTakenBack } from './taken-back.ts';

const [ORDERS, SALARIES] = ['kafka://c/topic/orders', 'kafka://c/topic/salaries'];

/** Applies each record to a cache, and gives it as it would leave. */
function topic() {
  const store = new Store(scratchDir());
  onTestFinished(() => store.close());
  store.run("INSERT INTO workspaces (id, cluster_id, topic) VALUES (1, 'c', 't')");
  noteWhatIsTakenBack(store);
  let offset = 0n;
  function append(name: string, event: object | null) {
    const common = { specversion: '1.0', id: name, source: 'ci', time: '2026-12-25T10:00:00Z' };
    const [key, value] = [Buffer.from(name), event && Buffer.from(JSON.stringify({ ...common, ...event }))];
    const parsed = value && parseEvent(value);
    writeLedger(store, 1, (ledger) => {
      if (!parsed) ledger.retract(key);
      else if (parsed.kind !== 'bad') ledger.receive(parsed, key, null);
    });
    return toOutgoing(store, 1, { key, value, offset: offset++, timestampMs: 0n });
  }
  const set = (id: string, subject: string, field: string, value: unknown, more = {}) =>
    append(id, { type: 'headwater.metadata.set.v1', subject, data: { field, value, ...more } })!;
  return { store, append, set };
}

test('a filter selects by type, field, kind and tag', () => {
  const { store, append, set } = topic();
  const events = [
    set('pii', ORDERS, 'tag:PII', true),
    set('secret', SALARIES, 'tag:Secret', true),
    set('column', `${ORDERS}#value.email`, 'description', 'mail'),
    set('untag', 'app://billing', 'tag:PII', false),
    set('edge', 'app://billing', `edge:reads:${SALARIES}`, true),
    set('pay', `${SALARIES}#value.pay`, 'owner', 'hr'),
    append('alert', { type: 'headwater.alert.opened.v1', subject: ORDERS })!,
    append('bare', { type: 'other' })!,
  ];
  const passing = (filter: EventFilter, isMirror = false) =>
    events.flatMap((event) => eventFilter(store, 1, filter).admit(event, isMirror)?.id ?? []).join(' ');
  expect(passing({})).toBe('pii secret column untag edge pay alert bare');
  expect(passing({ types: ['headwater.alert.*'] })).toBe('alert');
  expect(passing({ fields: ['tag:*', 'owner'] })).toBe('pii secret untag pay');
  expect(passing({ kinds: ['app', 'field'] })).toBe('column untag edge pay');
  expect(passing({ tags: ['pii'] })).toBe('pii column untag alert');
  expect(passing({ tags: ['PII'], kinds: ['topic'], fields: ['*'] })).toBe('pii');
  expect(passing({ exceptTags: ['secret'] })).toBe('pii column untag alert bare');
  expect(passing({ exceptTags: ['secret'] }, true)).toBe('pii secret column untag alert bare');
});

test('an erased or purged value does not leave, and what undid it passes a narrow filter', () => {
  const { store, append, set } = topic();
  const [tagged, purged, kept] = [
    set('1', ORDERS, 'tag:hunter2', true),
    set('2', ORDERS, 'tag:swordfish', true),
    set('3', ORDERS, 'tag:Secret', true),
  ];
  const erasure = set('1', ORDERS, 'tag:', 'left in by its writer', { redacted: true });
  const retraction = append('2', null)!;
  expect(withoutErased(store, 1, [tagged, purged, kept, erasure, retraction])).toEqual([
    kept,
    erasure,
    retraction,
  ]);
  expect(erasure.record + retraction.record).not.toMatch(/hunter2|swordfish|left in/);
  expect(JSON.parse(retraction.record)).toMatchObject({ subject: ORDERS, data: { id: '2', field: 'tag:' } });

  const narrow = eventFilter(store, 1, { fields: ['tag:PII'], tags: ['PII'], types: ['*.set.v1'] });
  expect([erasure, retraction].map((event) => narrow.admit(event, false))).toEqual([erasure, retraction]);
  const barred = eventFilter(store, 1, { exceptTags: ['Secret'] }).admit(erasure, false)!;
  expect(JSON.parse(barred.record)).toMatchObject({ id: '1', data: { redacted: true } });
  expect(barred.record).not.toContain('orders');
});

test("the service's own status goes nowhere, nor does its tombstone", () => {
  const { append, set } = topic();
  expect([
    append('status', { type: 'headwater.service.status.v1' }),
    append('status', null),
    set('on-service', 'service://instances/a', 'owner', 'ops'),
    append('service://destinations/gone', null),
    append('service/instance/gone', null),
    append('rubbish', { specversion: '0' }),
  ]).toEqual(Array(6).fill(null));
});

test('a statement circles if it keeps coming back, but not in a backlog or at a slow pace', () => {
  const lapsUntilCircling = (source: string, topicEnd: (offset: bigint) => bigint, everyMs: number) => {
    const echoes = new Echoes();
    return Array.from({ length: 300 }, (_, lap) => {
      const [offset, said] = [
        BigInt(lap),
        { kind: 'decision', subject: ORDERS, field: 'sla', value: 1 } as const,
      ];
      return echoes.isCircling(
        { ...said, source: lap ? source : 'ana', offset },
        topicEnd(offset),
        lap * everyMs,
      );
    }).indexOf(true);
  };
  expect(lapsUntilCircling('receiver', (offset) => offset + 1n, 10)).toBe(11);
  expect(lapsUntilCircling('ana', (offset) => offset + 1n, 10)).toBe(161);
  expect(lapsUntilCircling('receiver', () => 300n, 10)).toBe(-1);
  expect(lapsUntilCircling('receiver', (offset) => offset + 1n, 60_000)).toBe(-1);
});
