import type { Right } from '../../kafka/acl.ts';
import { applications } from './applications.ts';
import type { Application, Quota, RightsByUser } from './types.ts';

const MIB = 1024 * 1024;

function leastPrivilege({ writes, reader, transactionalId }: Application): Right[] {
  const rights = writes.map((topic): Right => ({ topic, operations: ['WRITE'] }));
  if (transactionalId) rights.push({ transactionalId, operations: ['WRITE'] });
  if (reader) {
    rights.push({ group: reader.group, operations: ['READ'] });
    for (const topic of Object.keys(reader.on)) rights.push({ topic, operations: ['READ'] });
  }
  return rights;
}

export const rights: RightsByUser = {
  ...Object.fromEntries(applications.map((app) => [app.user, leastPrivilege(app)])),
  operator: [
    { cluster: true, operations: ['DESCRIBE', 'DESCRIBE_CONFIGS', 'ALTER', 'ALTER_CONFIGS'] },
    { topic: '*', operations: ['DESCRIBE', 'DESCRIBE_CONFIGS', 'READ', 'ALTER_CONFIGS'] },
    { group: '*', operations: ['DESCRIBE'] },
    { group: 'recommendations-v1', operations: ['READ'] },
    { transactionalId: '*', operations: ['DESCRIBE'] },
    { topic: '_headwater-*', operations: ['CREATE', 'WRITE'] },
    { group: '_headwater-*', operations: ['READ'] },
  ],
  viewer: [
    { topic: 'catalog.*', operations: ['READ', 'DESCRIBE_CONFIGS'] },
    { topic: 'catalog.supplier-feed', operations: ['READ'], deny: true },
    { topic: 'inventory.*', operations: ['READ', 'DESCRIBE_CONFIGS'] },
    { topic: 'orders.*', operations: ['DESCRIBE'] },
    { topic: '_headwater-*', operations: ['READ', 'DESCRIBE_CONFIGS'] },
    { group: 'inventory-service', operations: ['DESCRIBE'] },
  ],
  // The stray: no application runs as this user, yet it may read every payment.
  'contractor-temp': [{ topic: 'payments.*', operations: ['READ'] }],
};

export const quotas: Quota[] = [
  { user: 'supplier-import', limits: { producer_byte_rate: 2048 } },
  { user: null, limits: { producer_byte_rate: 20 * MIB, consumer_byte_rate: 100 * MIB } },
  {
    user: 'analytics',
    clientId: 'analytics-etl',
    limits: { consumer_byte_rate: 5 * MIB, request_percentage: 200 },
  },
  { clientId: 'nightly-export', limits: { consumer_byte_rate: 2 * MIB } },
];
