import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { run } from '../../scripts/kafka/java.ts';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { ensureOpenLineageClient } from '../../scripts/setup/python-client.ts';
import { ensurePromtool } from '../../scripts/setup/validators.ts';
import { startOwnBroker, until } from '../support/broker.ts';
import { commit } from '../support/commits.ts';
import { serveHttp } from '../support/http-server.ts';
import { runPrometheus } from '../support/prometheus.ts';
import { startLineageReceiver } from '../support/sender-scope.ts';
import { startService } from '../support/service.ts';
import { startSlack } from '../support/slack.ts';

const [DASHBOARD, RULES] = ['dashboard.json', 'alerts.yaml'].map((name) =>
  join(ROOT, 'resources/deploy/monitoring', name),
) as [string, string];
const PATIENCE = { timeoutMs: 120_000, intervalMs: 300 };

const { panels, templating } = JSON.parse(readFileSync(DASHBOARD, 'utf8'));
const queriesOf = (panel: any): string[] =>
  (panel.targets ?? []).map(({ expr }: any) =>
    expr.replaceAll('$workspace', '.+').replaceAll('$__rate_interval', '5m'),
  );

async function expectValidLineage(events: object[]) {
  const judge = [join(ROOT, 'tests/support/openlineage_judge.py')];
  const { stdout } = await run(await ensureOpenLineageClient(), judge, { stdin: JSON.stringify(events) });
  expect(JSON.parse(stdout)).toMatchObject(events);
}

test('two instances feed Prometheus, Slack and OpenLineage, and stay alive when Kafka goes', async () => {
  const kafka = await startOwnBroker();
  onTestFinished(kafka.dispose);
  await Promise.all(['orders', 'invoices'].map((name) => kafka.createTopic(name)));
  const old = { value: '{"mail":"x"}', timestamp: String(Date.now() - 3_600_000) };
  await kafka.produce('orders', Array(5).fill(old));
  await commit(kafka.bootstrap, [['billing', 'orders', 1]]);

  const [slack, lineage] = [await startSlack(), await startLineageReceiver()];
  const picky = await serveHttp((_request, response) => response.writeHead(400).end());
  const config = {
    clusters: [{ name: 'prod', bootstrap: kafka.bootstrap }],
    metrics: { secret: { env: 'SECRET' } },
    duties: [{ alerts: [{ kind: 'lag', target: 'billing', over: 1, for: '0' }] }],
    destinations: [
      { name: 'chat', type: 'slack', url: { env: 'SLACK' }, from: 'earliest' },
      { name: 'marquez', type: 'openlineage', url: lineage.url, syncSeconds: 1 },
      {
        name: 'picky',
        type: 'webhook',
        url: picky.url,
        secret: { env: 'SECRET' },
        filter: { fields: ['sla'] },
      },
    ],
  };
  const env = { SECRET: 'c2NyYXBlLXNlY3JldC1vZi0yNC1ieXRlcy1vci1tb3Jl', SLACK: slack.url };
  const services = await Promise.all([1, 2].map(() => startService({ config, env })));
  for (const { close } of services) onTestFinished(close);
  const prometheus = await runPrometheus({
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [RULES],
    scrape_configs: [
      {
        job_name: 'headwater',
        authorization: { credentials: env.SECRET },
        static_configs: [{ targets: services.map(({ url }) => new URL(url).host) }],
      },
    ],
  });
  async function ask(query: string): Promise<{ labels: Record<string, string>; value: number }[]> {
    const answer: any = await (
      await fetch(`${prometheus}/api/v1/query?${new URLSearchParams({ query })}`)
    ).json();
    if (answer.error) throw new Error(answer.error);
    return answer.data.result.map(({ metric, value }: any) => ({ labels: metric, value: Number(value[1]) }));
  }
  const hasData = async (query: string) => (await ask(query)).some(({ value }) => Number.isFinite(value));
  const { request, token: tokenFor, output, stop } = services[0]!;
  const token = await tokenFor('ci');
  async function send(...events: [subject: string, field: string, value?: unknown][]) {
    const body = events.map(([subject, field, value = true]) => ({ subject, field, value }));
    expect((await request('POST', '/api/v1/events/batch', { token, body })).status).toBe(200);
  }
  await until('both to be ready', () => hasData('sum(headwater_ready) == 2'), PATIENCE);
  await until('the destinations', () => hasData('count(headwater_destination_lag_records) == 3'), PATIENCE);

  const [{ clusterId }] = await services[0]!.cli('cluster', 'list');
  const [orders, invoices] = ['orders', 'invoices'].map((name) => `kafka://${clusterId}/topic/${name}`);
  await send(
    ...['exists', 'group:billing', 'tag:core', `edge:writes:${invoices}`].map((field): [string, string] => [
      'app://billing',
      field,
    ]),
    ['app://billing', 'owner', 'payments'],
    ['app://billing', 'description', 'Sends invoices'],
    ['team://payments', 'chat', '#pay'],
    ['orders', 'owner', 'payments'],
    ['orders', 'description', 'All orders'],
    ['orders', 'sla', 'gold'],
    [`${orders}#value.mail`, 'tag:PII'],
    [`${orders}#value.mail`, `edge:feeds:${invoices}#value.to`],
  );
  const finding = {
    type: 'headwater.metadata.observed.v1',
    subject: `${orders}#value.mail`,
    field: 'finding:email',
  };
  await request('POST', '/api/v1/events', { token, body: { ...finding, value: true } });

  let round = 0;
  for (const query of panels.flatMap(queriesOf))
    await until(
      `data for ${query}`,
      // A rate needs two scrapes that differ.
      async () => (await hasData(query)) || void (await send(['orders', 'description', `Round ${round++}`])),
      PATIENCE,
    );
  const [, metric, label] = /^label_values\((\w+), (\w+)\)$/.exec(templating.list[1].query)!;
  expect((await ask(metric!)).map(({ labels }) => labels[label!])).toEqual(['prod', 'prod']);

  const ofPayments = 'count(headwater_owner_lag_records{owner="payments"}) == 2';
  await until('both to report the lag', () => hasData(ofPayments), PATIENCE);
  const [byOwner] = queriesOf(panels.find(({ title }: any) => title === 'Lag by owner'));
  expect(await ask(byOwner!)).toContainEqual({ labels: { workspace: 'prod', owner: 'payments' }, value: 4 });
  for (const alert of ['HeadwaterDeadLetters",destination="picky', 'HeadwaterOwnerBehind",owner="payments'])
    await until(alert, () => hasData(`ALERTS{alertname="${alert}"}`), PATIENCE);
  const named = parse(readFileSync(RULES, 'utf8')).groups[0].rules.flatMap(
    ({ expr }: any) => expr.match(/headwater_\w+/g) ?? [],
  );
  for (const name of named) expect(await hasData(name), name).toBe(true);

  const { text: stdin } = await request('GET', '/metrics', { token: env.SECRET });
  expect((await run(await ensurePromtool(), ['check', 'metrics'], { stdin })).stderr).toBe('');

  await expect.poll(slack.lines).toContain('🔒 Possible personal data in orders');
  expect(slack.lines()).toContain('Not reviewed yet | Owner: payments | Chat: #pay');
  await expect.poll(slack.lines, { timeout: PATIENCE.timeoutMs }).toContain('🔴 billing is behind');
  await send(['orders', 'description', null]);
  const latest = (name: string) =>
    lineage.events.findLast(({ job, dataset }) => (job ?? dataset).name === name);
  await expect
    .poll(() => latest('orders').dataset, { timeout: PATIENCE.timeoutMs })
    .toMatchObject({
      namespace: `kafka://${kafka.bootstrap}`,
      facets: { documentation: { _deleted: true }, schema: { fields: [{ name: 'mail', type: 'string' }] } },
    });
  expect(latest('billing')).toMatchObject({
    inputs: [{ name: 'orders' }],
    outputs: [{ name: 'invoices', facets: { columnLineage: { fields: { to: {} } } } }],
  });
  expect(JSON.stringify(lineage.events)).not.toContain('_headwater');
  await expectValidLineage(lineage.events);

  await kafka.kill();
  await until('no instance to be ready', () => hasData('sum(headwater_ready) == 0'), PATIENCE);
  expect(await request('GET', '/readyz')).toMatchObject({ status: 503, body: { status: 'unreachable' } });
  expect((await request('GET', '/healthz')).status).toBe(200);
  expect(await stop()).toBe(0);
  expect(output()).not.toMatch(/hook-secret|"level":"error"/);
});
