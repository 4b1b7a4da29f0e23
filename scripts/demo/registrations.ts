// Who runs the shop's applications. A few are left out, so that the inbox has something to suggest.
import type { Contact, Registration } from '../../shared/contract/apps.ts';
import { applications } from '../sandbox/shop/applications.ts';
import { topics } from '../sandbox/shop/topics.ts';

type Details = Pick<Registration, 'name' | 'owner' | 'type' | 'version' | 'description' | 'tags'>;

/** By the user that each logs in as. */
const DETAILS: Record<string, Details> = {
  storefront: { name: 'storefront-web', owner: 'storefront', type: 'Node.js', version: '14.2.0' },
  accounts: { name: 'accounts-api', owner: 'identity', type: 'Spring Boot', version: '3.8.1' },
  catalog: { name: 'catalog-publisher', owner: 'merchandising', type: 'Spring Boot', version: '2.0.4' },
  'supplier-import': {
    name: 'supplier-import',
    owner: 'merchandising',
    type: 'Batch job',
    version: '0.9.3',
    description: "Loads the suppliers' price lists.",
  },
  checkout: { name: 'checkout-service', owner: 'checkout', type: 'Go', version: '5.11.0', tags: ['tier-1'] },
  payments: {
    name: 'payments-processor',
    owner: 'payments',
    type: 'Spring Boot',
    version: '7.3.2',
    description: 'Charges each new order, and refunds cancelled ones.',
    tags: ['PCI', 'tier-1'],
  },
  fraud: { name: 'fraud-detector', owner: 'risk', type: 'Python', version: '1.19.0' },
  inventory: { name: 'inventory-service', owner: 'fulfilment', type: 'Go', version: '4.0.7' },
  shipping: { name: 'shipping-service', owner: 'fulfilment', type: 'Go', version: '2.6.0' },
  analytics: { name: 'analytics-etl', owner: 'data', type: 'Python', version: '2024.6' },
};

const topicsLike = (pattern: string): string[] =>
  pattern.endsWith('*')
    ? Object.keys(topics).filter((name) => name.startsWith(pattern.slice(0, -1)))
    : [pattern];

export const REGISTRATIONS: Registration[] = applications.flatMap(
  ({ user, clientId, writes, reader, transactionalId }) => {
    const details = DETAILS[user];
    if (!details) return [];
    return {
      ...details,
      deployment: 'Kubernetes',
      environment: 'production',
      principals: [`User:${user}`],
      clientIds: [clientId],
      transactionalIds: transactionalId ? [transactionalId] : [],
      groups: reader ? [reader.group] : [],
      inputs: Object.keys(reader?.on ?? {}),
      outputs: writes.flatMap(topicsLike),
    };
  },
);

export const TEAMS: Record<string, Contact> = Object.fromEntries(
  REGISTRATIONS.map(({ owner }) => [
    owner,
    { mail: `${owner}@shop.example`, chat: `#team-${owner}`, onCall: `https://oncall.shop.example/${owner}` },
  ]),
);
