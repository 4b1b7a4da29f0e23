// Who writes what in the attribution benchmark. Headwater is told only what each level of evidence allows.
import type { Right } from '../../kafka/acl.ts';

export interface Member {
  app: string;
  /** Null for a writer that nobody has registered. */
  team: string | null;
  library: 'java' | 'librdkafka' | 'kafkajs' | 'streams';
  kind: 'plain' | 'idempotent' | 'transactional';
  user: string;
  topics: string[];
  /** The library's default unless given. */
  clientId?: string;
  transactionalId?: string;
  /** It reads this topic in a group named after the app, and copies each record's headers to its output. */
  reads?: string;
  /** The header in which it gives its own name, once headers are on. */
  header?: string;
  /** What it registers as its client id, if not the very one that it uses. */
  clientIdClaim?: string;
  /** Its user's topic ACL, if that is wider than `topics`. */
  allowed?: string;
}

const member =
  (library: Member['library']) =>
  (kind: Member['kind'], app: string, team: string | null, topics: string[], more?: Partial<Member>) => ({
    app,
    team,
    library,
    kind,
    topics,
    user: `svc-${app}`,
    ...more,
  });
const java = member('java');
const librdkafka = member('librdkafka');
const kafkajs = member('kafkajs');
const streams = member('streams');

const checkout = (instance: number) =>
  java('idempotent', 'checkout', 'storefront', ['orders.created', 'audit.events'], {
    clientId: `checkout-api-${instance}`,
    clientIdClaim: 'checkout-api-*',
    header: 'x-app-name',
  });
const platform = (clientId: string) => ({ user: 'platform', allowed: 'catalog.*', clientId });

/** A record's value holds the index of its writer in this list. */
export const FLEET: Member[] = [
  // Each library in each mode, some with default client ids. Several share audit.events and app.logs.
  checkout(1),
  checkout(2),
  java('plain', 'clickstream', 'web', ['web.clicks', 'app.logs'], { header: 'x-app-name' }),
  java('transactional', 'payments', 'payments', ['payments.authorized', 'payments.ledger', 'audit.events'], {
    transactionalId: 'payments-0',
  }),
  librdkafka('plain', 'telemetry', 'devices', ['devices.readings', 'app.logs']),
  librdkafka('idempotent', 'inventory', 'warehouse', ['inventory.reserved', 'audit.events'], {
    clientId: 'inventory-service',
    header: 'service',
  }),
  librdkafka('transactional', 'billing', 'finance', ['billing.invoices'], { transactionalId: 'invoicer-a' }),
  kafkajs('plain', 'notifications', 'engagement', ['notifications.sent', 'app.logs', 'audit.events']),
  kafkajs('idempotent', 'shipping', 'logistics', ['shipping.shipments', 'audit.events'], {
    clientId: 'shipping',
    header: 'x-app-name',
  }),
  kafkajs('transactional', 'returns', 'logistics', ['returns.requested'], {
    clientId: 'returns-worker',
    transactionalId: 'returns-worker-1',
  }),

  // These pass checkout's header on. Streams does so by itself.
  streams('transactional', 'order-totals', 'analytics', ['orders.totals'], { reads: 'orders.created' }),
  java('idempotent', 'fraud-scorer', 'risk', ['fraud.scores'], { reads: 'orders.created' }),

  // One principal for three applications.
  java('idempotent', 'catalog-sync', 'catalog', ['catalog.products', 'catalog.changes'], platform('pim')),
  librdkafka('plain', 'price-sync', 'pricing', ['catalog.prices'], platform('price-sync')),
  kafkajs('idempotent', 'search-feed', 'search', ['catalog.changes'], platform('search-feed')),

  // Names that begin like another application's, or like a topic that is not theirs.
  streams('idempotent', 'order-totals-eu', 'europe', ['orders.totals-eu'], { reads: 'orders.created' }),
  java('transactional', 'order-totals-backfill', 'data-platform', ['orders.totals'], {
    transactionalId: 'order-totals-backfill-1',
  }),
  java('transactional', 'payments-v2', 'new-payments', ['payments.authorized'], {
    transactionalId: 'payments-v2-0',
  }),
  kafkajs('idempotent', 'checkout-api-gateway', 'edge', ['checkout.requests'], {
    clientId: 'checkout-api-gateway',
  }),
  java('plain', 'stock-counter', 'stores', ['inventory.counts'], { clientId: 'inventory' }),

  // Two applications with the same default client id on one topic.
  librdkafka('idempotent', 'weather-import', 'forecasting', ['partners.feed']),
  librdkafka('idempotent', 'rates-import', 'finance', ['partners.feed']),

  // Writers that nobody registered, each beside one that is. The super user needs no ACL.
  java('idempotent', 'label-printer', 'logistics', ['shipping.labels'], { clientId: 'label-printer' }),
  java('idempotent', 'contractor-script', null, ['shipping.labels'], { user: 'contractor' }),
  librdkafka('plain', 'manual-fix', null, ['inventory.reserved'], { user: 'admin' }),
];

/** Registered and allowed, but it no longer runs. */
export const RETIRED = kafkajs('plain', 'mailer', 'crm', ['notifications.sent'], { clientId: 'mailer' });

/** It keeps trying, and is denied. */
export const DENIED = kafkajs('plain', 'old-importer', null, ['billing.invoices'], { clientId: 'importer' });

export const TOPICS = [...new Set(FLEET.flatMap(({ topics }) => topics))];

export function rightsOf({ app, library, topics, allowed, reads, transactionalId }: Member): Right[] {
  const rights: Right[] = (allowed ? [allowed] : topics).map((topic) => ({ topic, operations: ['WRITE'] }));
  if (reads) rights.push({ topic: reads, operations: ['READ'] }, { group: app, operations: ['READ'] });
  if (transactionalId) rights.push({ transactionalId, operations: ['WRITE'] });
  if (library === 'streams')
    rights.push(
      { topic: `${app}-*`, operations: ['ALL'] },
      { transactionalId: `${app}-*`, operations: ['WRITE'] },
    );
  return rights;
}
