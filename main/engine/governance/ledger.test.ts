import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { Store } from '../store/store.ts';
import { loadDecisions } from './decisions.ts';
import { currentFields } from './derive.ts';
import { DECISION_TYPE, parseEvent } from './events.ts';
import { writeLedger } from './ledger.ts';

const SEEDED = { seed: 20261225, numRuns: 300 };
const SUBJECTS = ['app://a', 'kafka://c/topic/b'];
const FIELDS = ['owner', 'tag:PII'];

interface Written {
  id: string;
  subject: string;
  field: string;
  value: unknown;
  supersedes: string[];
  timeMs: number;
  redacted?: boolean;
}

const decision = (id: string, rest: Partial<Written> = {}): Written => ({
  id,
  subject: 'app://a',
  field: 'owner',
  value: id,
  supersedes: [],
  timeMs: 0,
  ...rest,
});

function recordOf({ id, subject, field, value, supersedes, timeMs, redacted }: Written): string {
  const data = redacted ? { field, supersedes, redacted } : { field, value, supersedes };
  const time = new Date(timeMs).toISOString();
  return JSON.stringify({ specversion: '1.0', id, source: 'test', type: DECISION_TYPE, subject, time, data });
}

/** Each call of `read` is a new laptop: an empty workspace that applies batches, one transaction each. */
function openLedgers() {
  const store = new Store(scratchDir());
  store.run('PRAGMA synchronous = OFF');
  onTestFinished(() => store.close());
  let laptops = 0;
  function read(...batches: (Written | string)[][]) {
    const workspace = ++laptops;
    store.run("INSERT INTO workspaces (id, cluster_id, topic) VALUES (@workspace, 'c', @workspace)", {
      workspace,
    });
    for (const batch of batches) {
      writeLedger(store, workspace, (ledger) => {
        for (const each of batch) {
          const event = parseEvent(Buffer.from(typeof each === 'string' ? each : recordOf(each)));
          if (event.kind === 'bad') throw new Error(event.reason);
          ledger.receive(event, Buffer.from(event.id), null);
        }
      });
    }
    const decisions = loadDecisions(store, workspace, 'TRUE ORDER BY id');
    const annotations = store.all('DELETE FROM annotations RETURNING subject, metadata, text');
    return {
      decisions,
      live: decisions.filter(({ live }) => live).map(({ id }) => id),
      fields: SUBJECTS.map((subject) => currentFields(store, workspace, subject)),
      annotations: annotations.map((row) => JSON.stringify(row)).sort(),
    };
  }
  return { store, read };
}

/** The design's rule, spelled out as slowly as it reads. */
function expectedFields(records: Written[]) {
  const events = records.filter(
    (each) => each.redacted || !records.some((o) => o.id === each.id && o.redacted),
  );
  const resolve = (subject: string, field: string) => {
    const here = events.filter((each) => each.subject === subject && each.field === field);
    const leadsTo = (from: Written, to: Written, path: Written[] = []): boolean =>
      from === to ||
      here.some(
        (next) =>
          from.supersedes.includes(next.id) && !path.includes(next) && leadsTo(next, to, [...path, from]),
      );
    const live = here
      .filter((each) => !here.some((newer) => newer.supersedes.includes(each.id) && !leadsTo(each, newer)))
      .filter(({ redacted }) => !redacted)
      .sort((a, b) => b.timeMs - a.timeMs || (a.id < b.id ? 1 : -1));
    const opinions = new Set(live.map(({ value }) => value || null));
    return live[0] ? { field, value: live[0].value, conflict: opinions.size > 1 } : [];
  };
  return SUBJECTS.map((subject) => FIELDS.flatMap((field) => resolve(subject, field)));
}

// Few ids, times and values, so that cycles, dangling links, ties and agreement all come up.
const anyId = fc.nat(9).map((number) => `e${number}`);
const anyTime = fc.oneof(fc.nat(2), fc.integer({ min: 0, max: Date.UTC(2100, 0) }));
const anyRecords = fc
  .uniqueArray(
    fc.record({
      id: anyId,
      subject: fc.constantFrom(SUBJECTS[0]!, ...SUBJECTS),
      field: fc.constantFrom(...FIELDS),
      pick: fc.nat(2),
      supersedes: fc.uniqueArray(anyId, { maxLength: 4 }),
      timeMs: anyTime,
      erased: fc.nat(5).map((roll) => roll === 0),
    }),
    { selector: ({ id }) => id, minLength: 1, maxLength: 9, size: 'max' },
  )
  .map((drafts) =>
    drafts.flatMap(({ pick, erased, ...rest }): Written[] => {
      const written = {
        ...rest,
        value: (rest.field === 'owner' ? ['x', 'y', null] : [true, false, null])[pick],
      };
      return erased ? [written, { ...written, redacted: true }] : [written];
    }),
  );

/** Every record at least once, in any order, cut into any batches. */
const anyDelivery = <T>(records: T[]) =>
  fc
    .array(fc.constantFrom(...records), { maxLength: 8 })
    .chain((copies) =>
      fc.shuffledSubarray([...records, ...copies], { minLength: records.length + copies.length }),
    )
    .chain((order) =>
      fc
        .integer({ min: 1, max: order.length })
        .map((size) => Object.values(Object.groupBy(order, (_, index) => Math.floor(index / size))) as T[][]),
    );

test('any order, duplication and clock skew of the same events gives the same state, the one the rule asks for', async () => {
  const { read } = openLedgers();
  const scenario = anyRecords.chain((records) =>
    fc.tuple(fc.constant(records), anyDelivery(records), anyDelivery(records)),
  );
  let conflicts = 0;
  await fc.assert(
    fc.property(scenario, ([records, one, other]) => {
      const state = read(...one);
      expect(read(...other)).toEqual(state);
      expect(state.fields).toEqual(expectedFields(records));
      conflicts += state.fields.flat().filter(({ conflict }) => conflict).length;
    }),
    SEEDED,
  );
  expect(conflicts).toBeGreaterThan(20);
});

test('the last of a chain of edits wins, whatever the clocks said', async () => {
  const { read } = openLedgers();
  const chain = fc
    .array(anyTime, { minLength: 1, maxLength: 8 })
    .map((times) =>
      times.map((timeMs, index) => decision(`e${index}`, { timeMs, supersedes: [`e${index - 1}`] })),
    );
  await fc.assert(
    fc.property(
      chain.chain((events) => fc.tuple(fc.constant(events), anyDelivery(events))),
      ([events, batches]) => {
        expect(read(...batches).fields[0]).toEqual([
          { field: 'owner', value: events.at(-1)!.id, conflict: false },
        ]);
      },
    ),
    { ...SEEDED, numRuns: 100 },
  );
});

test('inside a cycle nothing is superseded, but the cycle supersedes what is outside it', () => {
  const { live, fields } = openLedgers().read([
    decision('old', { timeMs: 9 }),
    decision('a', { supersedes: ['b', 'old'] }),
    decision('b', { supersedes: ['a', 'b'] }),
  ]);
  expect(live).toEqual(['a', 'b']);
  expect(fields[0]).toEqual([{ field: 'owner', value: 'b', conflict: true }]);
});

test('equal times go to the greatest id, compared as UTF-8', () => {
  const { fields } = openLedgers().read([decision('😀'), decision('\uFFFD')]);
  expect(fields[0]).toMatchObject([{ value: '😀' }]);
});

test('a reused id counts only as its later record, even on another entity', () => {
  const { fields } = openLedgers().read(
    [decision('a')],
    [decision('a', { subject: SUBJECTS[1]!, value: 'moved' })],
  );
  expect(fields).toEqual([[], [{ field: 'owner', value: 'moved', conflict: false }]]);
});

test('a history of 20,000 edits resolves', () => {
  const events = Array.from({ length: 20_000 }, (_, index) =>
    decision(`e${index}`, { supersedes: [`e${index - 1}`] }),
  );
  expect(openLedgers().read(events).live).toEqual(['e19999']);
});

test('activity and unknown types are kept as written, and change no field', () => {
  const { store, read } = openLedgers();
  const records = ['headwater.activity.v1', 'headwater.metadata.set.v2'].map((type) =>
    recordOf(decision(type)).replace(DECISION_TYPE, type),
  );
  expect(read(records).fields).toEqual([[], []]);
  expect(store.all('SELECT record FROM other_events ORDER BY id')).toEqual(
    records.map((record) => ({ record })),
  );
});

test("a tombstone on a decision's key gives the state of a reader that never saw it", () => {
  const { store, read } = openLedgers();
  const [first, second] = [decision('a'), decision('b', { supersedes: ['a'] })];
  read([first, second]);
  writeLedger(store, 1, (ledger) => ledger.retract(Buffer.from('b')));
  expect(currentFields(store, 1, 'app://a')).toEqual(read([first]).fields[0]);
});
