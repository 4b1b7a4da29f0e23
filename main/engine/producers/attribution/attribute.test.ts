import { expect, test } from 'vitest';
import { attribute } from './attribute.ts';
import { clue, type KnownApp, type Scene, type Trace } from './scene.ts';

const backed = { grade: 'declared' as const, evidence: [] };
const at = (minute: number) => `2026-01-05T10:${String(minute).padStart(2, '0')}:00.000Z`;

const app = (
  name: string,
  { writes = false, ...claims }: Record<string, string | boolean> = {},
): KnownApp => ({
  name,
  owner: `${name}-team`,
  environment: null,
  type: null,
  registered: true,
  grade: 'declared',
  inputs: [],
  claims: Object.entries(claims).map(([kind, claimed]) => ({ kind, name: claimed, ...backed }) as never),
  outputs: writes ? [{ id: 'orders-id', kind: 'topic', name: 'orders', ...backed }] : [],
});

const producer = (more: Partial<Trace> = {}): Trace => ({
  producerId: '1',
  transactionalId: null,
  codecs: ['none'],
  firstWrite: at(1),
  lastWrite: at(9),
  ties: [],
  mayEcho: false,
  headers: { names: [], mixed: false, forwarded: false },
  ...more,
});
const logged = (clientId: string, principal: string) =>
  producer({ ties: [{ clientId, principal, clue: clue('request-log', 'observed', 'Logged.') }] });
const headed = (value: string, forwarded = false) =>
  producer({ headers: { names: [{ header: 'x-app', kind: 'app', value }], mixed: false, forwarded } });
const permits = (...names: string[]) => ({
  permitted: {
    principals: names.map((name) => ({ name, everywhere: false })),
    everyone: false,
    readAt: at(9),
  },
});

const judge = (producers: Trace[], apps: KnownApp[], more: Partial<Scene> = {}) =>
  attribute({
    topic: 'orders',
    topicId: 'orders-id',
    surveyedAt: at(10),
    complete: true,
    logged: [],
    permitted: null,
    sharedPrincipals: new Set<string>(),
    canLogRequests: false,
    producers,
    apps,
    ...more,
  });
const answers = (...given: Parameters<typeof judge>) =>
  judge(...given).map(({ app, grade, candidates }) =>
    app ? `${app} (${grade})` : candidates.map((each) => `${each.app}?`).join(' '),
  );

const restarted = [producer({ lastWrite: at(4) }), producer({ producerId: '2', firstWrite: at(5) })];
const overlapping = [producer(), producer({ producerId: '2' })];
const checkout = app('checkout', { writes: true, principal: 'User:checkout' });

test.each<[string, Parameters<typeof judge>, string[]]>([
  [
    'the only producer of a topic with one declared writer',
    [[producer()], [checkout]],
    ['checkout (declared)'],
  ],
  [
    'two declared writers are equal',
    [[producer()], [checkout, app('import', { writes: true })]],
    ['checkout? import?'],
  ],
  [
    'a second producer may be anybody',
    [overlapping, [checkout], permits('User:checkout')],
    ['checkout?', 'checkout?'],
  ],
  [
    'a restart under the only permitted principal',
    [restarted, [checkout], permits('User:checkout')],
    ['checkout (inferred)', 'checkout (inferred)'],
  ],
  [
    'a restart cannot be told from a stranger without ACLs',
    [restarted, [checkout]],
    ['checkout?', 'checkout?'],
  ],
  [
    'a partition that could not be read may hide a rival',
    [[producer()], [checkout], { complete: false }],
    ['checkout?'],
  ],
  [
    'the longer claim wins',
    [
      [producer({ transactionalId: 'pay-v2-0' })],
      [app('pay', { transactionalId: 'pay-*' }), app('next', { transactionalId: 'pay-v2-*' })],
    ],
    ['next (declared)'],
  ],
  [
    'a prefix does not take a look-alike',
    [[producer({ transactionalId: 'pay-v2-0' })], [app('pay', { transactionalId: 'pay*' }), app('pay-v2')]],
    ['pay? pay-v2?'],
  ],
  [
    'a shared principal names nobody',
    [[logged('rdkafka', 'User:p')], [app('a', { principal: 'User:p' }), app('b', { principal: 'User:p' })]],
    ['a? b?'],
  ],
  [
    'a client id settles a shared principal',
    [
      [logged('b-1', 'User:p')],
      [app('a', { principal: 'User:p' }), app('b', { principal: 'User:p', clientId: 'b-*' })],
    ],
    ['b (declared)'],
  ],
  [
    'a client id named after an application',
    [[logged('stock', 'User:svc-stock')], [app('stock'), app('counter')]],
    ['stock (inferred)'],
  ],
  [
    'a principal named after another is a rival',
    [[logged('stock', 'User:svc-counter')], [app('stock'), app('counter')]],
    ['counter? stock?'],
  ],
  ['a header', [[headed('checkout')], [app('checkout')]], ['checkout (declared)']],
  ['a header on a dead letter may be copied', [[headed('checkout', true)], [app('checkout')]], ['checkout?']],
])('%s', (_, given, expected) => expect(answers(...given)).toEqual(expected));

test('with no candidate, it names the cheapest step that this login can take', () => {
  expect(judge([producer()], [])).toMatchObject([
    { app: null, owner: null, candidates: [], nextStep: { kind: 'register' } },
  ]);
  expect(judge(overlapping, [])[0]?.nextStep?.kind).toBe('ingest');
  expect(judge(overlapping, [], { canLogRequests: true })[0]?.nextStep?.kind).toBe('request-log');
  expect(judge([producer({ transactionalId: 'tx-1' })], [])[0]?.nextStep).toMatchObject({
    kind: 'claim',
    claim: { kind: 'transactionalId' },
  });
});
