import { expect, test } from 'vitest';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { edgesOf, flowsOf, shopWith } from '../../../tests/support/lineage.ts';
import { MAX_DRAWN_NODES } from './bundle.ts';

async function shop() {
  const laptop = await shopWith(['orders', 'refunds', 'invoices', 'credits'], {
    groups: { 'mailer-1': { invoices: 3 } },
  });
  await laptop.call('apps.register', {
    apps: [
      {
        name: 'billing',
        owner: 'finance',
        environment: 'production',
        inputs: ['orders', 'refunds'],
        outputs: ['invoices', 'credits'],
      },
      { name: 'mailer', owner: 'crm', groups: ['mailer-*'] },
      { name: 'retrier', owner: 'finance', inputs: ['credits'], outputs: ['refunds'] },
    ],
  });
  return laptop;
}

test('a claimed group is drawn as its application, with its lag', async () => {
  const laptop = await shop();
  expect(await edgesOf(laptop, { team: 'crm' })).toEqual(['invoices > mailer (observed)']);
  expect((await laptop.call('topology.graph', { team: 'crm' })).nodes).toMatchObject([
    { name: 'invoices', context: true },
    { name: 'mailer', lag: 7, context: false },
  ]);
});

test('inputs only possibly feed outputs until someone says, and impact follows that through a cycle', async () => {
  const laptop = await shop();
  const { call } = laptop;
  const reach = async () =>
    (await call('topology.impact', { entity: 'refunds' })).affected
      .map(({ name, possible }) => name + (possible ? '?' : ''))
      .sort();
  expect(Object.values(await flowsOf(laptop, 'billing')).flat()).toEqual(Array(4).fill('possible'));
  expect(await reach()).toEqual(['billing', 'credits?', 'invoices?', 'mailer?', 'retrier?']);
  await call('flows.set', { from: 'refunds', to: 'credits', feeds: true });
  await call('flows.set', { from: 'refunds', to: 'invoices', feeds: false });
  await call('flows.set', { from: 'orders', to: 'credits', feeds: false });
  await call('flows.set', { from: 'orders', to: 'credits', feeds: null });
  expect((await flowsOf(laptop, 'billing'))['orders > credits']).toEqual(['possible']);
  await call('teams.set', { name: 'finance', chat: '#finance' });
  expect(await reach()).toEqual(['billing', 'credits', 'retrier']);
  expect((await call('topology.impact', { entity: 'refunds' })).owners[0]).toMatchObject({
    owner: 'finance',
    contact: { chat: '#finance' },
    possible: false,
  });
});

test('a comparison marks what has come and what has gone', async () => {
  const laptop = await shopWith(['a', 'b', 'c']);
  const { see } = evidenceOf(laptop);
  const reads = (...topics: string[]) =>
    topics.map((topic) => ({
      subject: 'app://job',
      field: `edge:reads:kafka://shop-id/topic/${topic}`,
      value: true,
      grade: 'declared' as const,
    }));
  see('asyncapi', reads('a', 'b'), { complete: true, time: '2026-01-01T00:00:00.000Z' });
  see('asyncapi', reads('b', 'c'), { complete: true, time: '2026-03-01T00:00:00.000Z' });
  expect(await edgesOf(laptop)).toEqual(['b > job (declared)', 'c > job (declared)']);
  expect(await edgesOf(laptop, { since: '2026-02-01T00:00:00Z' })).toEqual([
    'a > job (removed)',
    'b > job (declared)',
    'c > job (added)',
  ]);
});

test('a large landscape is bundled, and no node is lost on the way down', async () => {
  const { call } = await shopWith([]);
  const apps = Array.from({ length: 200 }, (_, at) => ({
    name: `app-${at}`,
    owner: `team-${at % 3}`,
    inputs: [`t${at % 7}.${at}`],
    outputs: [`t${(at + 1) % 7}.${at + 1}`],
  }));
  await call('apps.register', { apps });
  const expanded: string[] = [];
  for (let level = 0; level < 3; level++) {
    const { nodes, total } = await call('topology.graph', { expanded });
    expect(nodes.length).toBeLessThanOrEqual(MAX_DRAWN_NODES);
    expect(nodes.reduce((sum, { kind, members }) => sum + (kind === 'bundle' ? members : 1), 0)).toBe(
      total.nodes,
    );
    expanded.push(nodes.find(({ kind }) => kind === 'bundle')!.id);
  }
});

test('names stay text in SVG and Mermaid', async () => {
  const { call } = await shopWith(['orders']);
  await call('apps.register', { apps: [{ name: '<b>"x"]-->y', inputs: ['orders'] }] });
  const [svg, mermaid] = [
    await call('topology.render', { format: 'svg' }),
    await call('topology.render', { format: 'mermaid' }),
  ];
  for (const picture of [svg, mermaid]) {
    expect(picture).toContain('orders');
    expect(picture).not.toMatch(/<b>|"x"/);
  }
  expect(mermaid).toMatch(/^flowchart LR/);
});
