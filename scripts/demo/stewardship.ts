// The shop's made-up glossary, checks, prices and policies. No policy is approved, so none runs.
import { stringify } from 'yaml';
import type { Input } from '../../shared/contract/index.ts';
import type { Call } from './engine.ts';

const TERMS: (Input<'terms.save'> & { linked: string[] })[] = [
  {
    name: 'Customer',
    description: 'Someone with an account, whether or not they have ordered.',
    synonyms: ['buyer', 'shopper'],
    steward: 'priya',
    linked: ['customers.profiles', 'orders.created#value.customer.id'],
  },
  {
    name: 'Consent',
    description: 'What a customer has agreed to be sent.',
    synonyms: ['opt-in'],
    parent: 'Customer',
    steward: 'priya',
    linked: ['customers.consents'],
  },
  {
    name: 'Order',
    description: 'A cart that was checked out. It may not be paid yet.',
    synonyms: ['purchase'],
    steward: 'priya',
    linked: ['orders.created', 'orders.status'],
  },
  {
    name: 'Refund',
    description: 'Money returned for a cancelled order.',
    parent: 'Order',
    steward: 'tomas',
    linked: ['payments.refunded'],
  },
];

const TAGS: Input<'tags.save'>[] = [
  { name: 'GDPR', description: 'In scope of access and erasure requests.', color: 'violet' },
  { name: 'tier-1', description: 'The shop cannot sell without it.', color: 'orange' },
];

const CHECKS: Input<'quality.save'>[] = [
  { topic: 'orders.created', check: { kind: 'freshness', within: '15m' } },
  { topic: 'orders.created', check: { kind: 'range', field: 'value.total', min: '0' } },
  { topic: 'payments.authorized', check: { kind: 'not-null', field: 'value.paymentId' } },
  { topic: 'legacy.orders-v1', check: { kind: 'freshness', within: '1d' } },
];

const POLICIES = [
  {
    name: 'tier-1-sla',
    description: 'Page someone when a tier-1 topic goes quiet.',
    when: { tag: 'tier-1' },
    do: 'check-quality',
    with: { every: '1m', checks: [{ kind: 'freshness', within: '30m' }] },
  },
  {
    name: 'safe-profiles',
    description: 'A copy of the profiles for analysts.',
    when: { tag: 'GDPR', names: ['customers.profiles'] },
    do: 'pseudonymise',
    with: { fields: { 'value.name': 'redact', 'value.address': 'drop', key: 'hash' } },
  },
];

/** Written once: the prices come last, and stand for all of it. */
export async function writeStewardship(call: Call, cluster: string): Promise<void> {
  if ((await call('metadata.history', { cluster, entity: 'prices://default' })).length > 0) return;
  for (const { linked, ...term } of TERMS) {
    await call('terms.save', { cluster, ...term, wait: false });
    await call('terms.link', { cluster, name: term.name, entities: linked, linked: true, wait: false });
  }
  for (const tag of TAGS) await call('tags.save', { cluster, ...tag, wait: false });
  await call('rules.save', {
    cluster,
    name: 'billing',
    rule: { kind: 'topic', pattern: 'billing.*', owner: 'payments' },
  });
  for (const check of CHECKS) await call('quality.save', { cluster, ...check });
  await call('policies.save', { cluster, text: stringify(POLICIES) });
  await call('prices.set', {
    cluster,
    prices: { currency: 'EUR', storagePerGibMonth: 0.1, inPerGib: 0.02, outPerGib: 0.05 },
  });
}
