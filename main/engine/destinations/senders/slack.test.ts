import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ALERT_OPENED, ALERT_RESOLVED } from '../../../../shared/service/alert-event.ts';
import { SlackDestination } from '../../../../shared/service/destinations/slack.ts';
import { shopWith } from '../../../../tests/support/lineage.ts';
import { deliver, senderScope } from '../../../../tests/support/sender-scope.ts';
import { SlackMessage, startSlack } from '../../../../tests/support/slack.ts';
import { Postponed } from '../http.ts';
import { slackSender } from './slack.ts';
import { pack, toMessage } from './slack/message.ts';

const ORDERS = 'kafka://shop-id/topic/orders';
const TABLE = 'postgres://db/shop.public.orders';
const BASE = { type: 'slack', name: 'ops', url: { env: 'TEST_SLACK_URL' } };

async function setUp(settings = {}) {
  const slack = await startSlack();
  vi.stubEnv('TEST_SLACK_URL', slack.url);
  const world = senderScope(await shopWith(['orders', 'stock']));
  const { decide, receive, scope } = world;
  for (const field of ['exists', 'group:billing-*']) decide('app://billing', field);
  for (const subject of ['app://billing', ORDERS]) decide(subject, 'owner', 'payments');
  decide('team://payments', 'chat', '#pay');
  decide('team://payments', 'onCall', 'https://pager.invalid/pay');
  const alert = (name: string, ending: string | null = null, more = {}) => {
    const entity = `kafka://shop-id/group/${name}`;
    const about = {
      incident: name,
      clusterId: 'shop-id',
      cluster: 'shop',
      rule: 'r',
      kind: 'lag',
      name,
      entity,
    };
    const times = { since: '2026-01-02T10:00:00Z', closedAt: ending && '2026-01-02T10:12:00Z', ending };
    const data = { ...about, ...times, title: `${name} is behind`, detail: 'Its lag is 9.', ...more };
    return receive({ type: ending ? ALERT_RESOLVED : ALERT_OPENED, subject: entity, data });
  };
  const sender = slackSender(SlackDestination.parse({ ...BASE, ...settings }), scope);
  return { ...world, slack, sender, alert };
}

const PAYMENTS = 'Owner: payments | Chat: #pay | On call: https://pager.invalid/pay';

test('alerts, incidents and new findings name the owner and the contacts', async () => {
  const { slack, sender, alert, decide, observe } = await setUp();
  decide(TABLE, 'owner', 'data');
  decide(TABLE, `edge:feeds:${ORDERS}`);
  decide(`${ORDERS}#value.phone`, 'review:phone', 'rejected');
  const incident = (field: string, value: unknown) =>
    observe('monte-carlo/mc', 'incident://mc/1', field, value);
  const finding = (field: string, kind: string, extras = {}) =>
    observe('pii-scan', `${ORDERS}#value.${field}`, `finding:${kind}`, { confidence: 0.93 }, extras);
  await deliver(
    sender,
    finding('mail', 'email'),
    finding('mail', 'email'),
    finding('phone', 'phone'),
    finding('iban', 'iban', { firstSeen: '2020-01-01T00:00:00Z' }),
    finding('odd', 'no-such-kind'),
    incident('severity', 'SEV-2'),
    incident('table:shop.public.orders', { detail: 'No rows in 6 h', entity: TABLE }),
    incident('opened', true),
    alert('billing-1'),
    alert('billing-2', 'resolved'),
    alert('stray', 'gone'),
    alert('rubbish', null, { since: 7 }),
    decide(ORDERS, 'tag:PII'),
  );
  expect(slack.messages).toHaveLength(1);
  expect(slack.lines()).toEqual([
    '🔴 billing-1 is behind',
    'Its lag is 9.\nSince 2026-01-02 10:00 UTC.',
    `Cluster: shop | ${PAYMENTS}`,
    '✅ Resolved: billing-2 is behind',
    'It was open for 12 min.',
    `Cluster: shop | ${PAYMENTS}`,
    '⚪ No longer visible: stray is behind',
    'It was open for 12 min.',
    'Cluster: shop | No owner is known',
    '🟠 SEV-2 incident on shop.public.orders',
    'No rows in 6 h\n1 downstream, owned by payments.',
    'From Monte Carlo | Owner: data',
    '🔒 Possible personal data in orders',
    'value.mail: Mail address (93% confidence)',
    `Not reviewed yet | ${PAYMENTS}`,
  ]);

  await deliver(sender, finding('mail', 'email'), incident('status', 'fixed'));
  expect(slack.lines().slice(15, 17)).toEqual([
    '✅ SEV-2 incident (fixed) on shop.public.orders',
    'No rows in 6 h',
  ]);
  expect(slack.lines()).toHaveLength(18);
  expect(slack.refused).toEqual([]);
});

test("a team's channel gets its own changes, summed up, and their text cannot mention or link", async () => {
  const { slack, sender, alert, decide } = await setUp({
    notify: ['alerts', 'changes'],
    owners: ['payments'],
  });
  await deliver(
    sender,
    alert('stray'),
    decide('kafka://shop-id/topic/stock', 'tag:gold'),
    decide(ORDERS, 'description', '<!channel> @here\n<https://a.invalid|pay> & *now*'),
    ...Array.from({ length: 20 }, (_, at) => decide(ORDERS, `tag:t${at}`)),
  );
  const [title, body] = slack.lines();
  expect(title).toBe('✏️ 21 metadata changes');
  expect(body!.split('\n').toSpliced(2, 13)).toEqual([
    'ana set description of topic orders to “&lt;!channel&gt; @here &lt;https://a.invalid|pay&gt; &amp; *now*”',
    'ana tagged topic orders t0',
    '… and 6 more',
  ]);
  expect(slack.messages[0]!.text).not.toMatch(/@here|:\/\/|stock|stray/);
});

test('a storm of alerts is paced, and a retry after 429 repeats none', async () => {
  const { slack, sender, alert } = await setUp();
  const events = Array.from({ length: 20 }, (_, at) => alert(`g${at}`));
  slack.busyAfter = 1;
  const error = await deliver(sender, ...events).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Postponed);
  expect(JSON.stringify(error.problem)).not.toContain('hook-secret');
  await deliver(sender, ...events);
  expect(slack.lines().filter((line) => line.startsWith('🔴'))).toEqual(
    events.map((_, at) => `🔴 g${at} is behind`),
  );
  expect(slack.refused).toEqual(['busy']);
});

test("any text fits Slack's limits, and no notice is lost", async () => {
  const piece = fc.constantFrom('<', '&', '>', '😀', '\ud83d', '"', '\n', '\0', ' ', '@here', 'a');
  const text = fc
    .tuple(piece, piece, fc.constantFrom(0, 1, 75, 2000))
    .map(([a, b, times]) => a + b.repeat(times));
  const texts = fc.array(text, { maxLength: 12 });
  const notice = fc.record({
    keys: fc.constant([]),
    sign: fc.constant('!'),
    title: text,
    lines: texts,
    notes: texts,
  });
  await fc.assert(
    fc.property(fc.array(notice, { maxLength: 20 }), (notices) => {
      const messages = pack(notices);
      expect(messages.flat()).toEqual(notices);
      for (const some of messages) SlackMessage.parse(toMessage(some));
    }),
    { seed: 8, numRuns: 25 },
  );
});

test('the address is a secret, so the config may not hold it', () => {
  const { error } = SlackDestination.safeParse({ ...BASE, url: 'https://hooks.invalid/services/x' });
  expect(error?.issues[0]).toMatchObject({
    path: ['url'],
    message: expect.stringContaining('{ env: NAME }'),
  });
});
