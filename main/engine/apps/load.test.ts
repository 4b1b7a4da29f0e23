import { expect, test } from 'vitest';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { editorOf } from '../../../tests/support/workspace.ts';
import { claimantsOf, loadApps } from './load.ts';

test('an application is what people and sources say together, until it is de-registered', async () => {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', { topics: { orders: {} } });
  const { store, workspace, see } = evidenceOf(laptop);
  const apps = () => loadApps(store, { workspace, name: 'test' });
  const billing = editorOf(laptop, 'app:billing');
  await billing.edit(
    { field: 'exists', value: true },
    { field: 'owner', value: 'finance' },
    { field: 'clientId:billing-*', value: true },
  );
  see('connect/main', [
    { subject: 'app://billing', field: 'edge:reads:kafka://c/topic/orders', grade: 'observed' },
    { subject: 'app://billing-sink', field: 'clientId:billing-sink-0', grade: 'inferred' },
  ]);
  expect(apps()).toMatchObject([
    { name: 'billing', owner: 'finance', registered: true, inputs: [{ name: 'orders', grade: 'observed' }] },
    { name: 'billing-sink', owner: null, registered: false, grade: 'inferred' },
  ]);
  const claimants = (name: string) => claimantsOf(apps(), 'clientId', name).map(({ app }) => app.name);
  expect([claimants('billing-sink-0'), claimants('billing')]).toEqual([['billing', 'billing-sink'], []]);

  await billing.set('exists', false);
  see('connect/main', [], { complete: true });
  expect(apps()).toEqual([]);
});
