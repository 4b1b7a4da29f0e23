import { expect, test } from 'vitest';
import { edgeField, edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { editorOf } from '../../../tests/support/workspace.ts';

const subject = 'app://billing';
const ORDERS = 'kafka://c/topic/orders';
const field = edgeField('writes', ORDERS);
const day = (number: number) => `2026-03-0${number}T00:00:00.000Z`;

async function start() {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', { topics: { orders: {} } });
  return { ...editorOf(laptop, subject), ...evidenceOf(laptop) };
}

test('an older sighting moves only the first time, and does not revive what has ended', async () => {
  const { see, facts } = await start();
  see('log', [{ subject, field, grade: 'observed', lastSeen: day(3) }]);
  see('log', [], { complete: true, time: day(5) });
  see('log', [{ subject, field, grade: 'inferred', lastSeen: day(1) }]);
  const evidence = { source: 'log', grade: 'observed', firstSeen: day(1), lastSeen: day(3) };
  expect(facts()).toMatchObject([
    { value: null, evidence: [{ ...evidence, current: false, endedAt: day(5) }] },
  ]);
  see('log', [{ subject, field, grade: 'observed', lastSeen: day(6) }]);
  expect(facts()).toMatchObject([{ value: true, evidence: [{ firstSeen: day(1), current: true }] }]);
});

test('the grade is that of the strongest source that still shows it', async () => {
  const { see, facts } = await start();
  see('log', [{ subject, field, grade: 'observed' }]);
  see('naming', [{ subject, field, grade: 'inferred' }]);
  expect(facts()).toMatchObject([{ grade: 'observed' }]);
  see('log', [], { complete: true });
  expect(facts()).toMatchObject([{ value: true, grade: 'inferred' }]);
});

test('false rejects what a source sees, while clearing a member leaves it to the sources', async () => {
  const { see, facts, set } = await start();
  see('log', [{ subject, field, grade: 'observed' }]);
  await set(field, true);
  expect(facts()[0]!.evidence.map(({ source }) => source)).toEqual(['log', 'operator']);
  await set(field, null);
  expect(facts()).toMatchObject([
    { value: true, decided: false, evidence: [{ current: true }, { current: false }] },
  ]);
  await set(field, false);
  expect(facts()).toMatchObject([
    { value: false, decided: true, evidence: [{ current: false }, { current: false }] },
  ]);
});

test('a sighting is a value that search finds, until a decision outranks it or its source is forgotten', async () => {
  const { see, forget, set, show, call, facts } = await start();
  see('backstage', [
    { subject, field: 'owner', value: 'payments', grade: 'declared' },
    { subject, field: 'description', value: 'Sends invoices', grade: 'declared' },
  ]);
  expect(await call('catalog.search', { query: 'invoices' })).toMatchObject([
    { id: subject, owner: 'payments' },
  ]);
  await set('owner', 'finance');
  expect(facts({ subject, fieldPrefix: 'own' })).toMatchObject([{ value: 'finance', decided: true }]);
  forget('backstage');
  expect(await show()).toMatchObject({ owner: 'finance', description: null });
});

test('an edge points the way the data flows, on whichever end it was written', () => {
  const flow = { from: ORDERS, to: subject, relation: 'reads' };
  expect(edgeOf(subject, edgeField('reads', ORDERS))).toEqual(flow);
  expect(edgeOf(ORDERS, edgeField('reads', subject))).toEqual(flow);
  expect(edgeOf(subject, field)).toEqual({ from: subject, to: ORDERS, relation: 'writes' });
  expect(edgeOf(subject, 'edge:writes:orders')).toBeNull();
});
