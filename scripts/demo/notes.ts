// What the shop's made-up staff have written about it. Some topics have no owner, as in any real catalog.
import type { TextField } from '../../shared/metadata/fields.ts';

export type Note = Partial<Record<TextField, string>> & { tags?: string[] };

const personal = (topic: string, ...paths: string[]): Record<string, Note> =>
  Object.fromEntries(paths.map((path) => [`${topic}#value.${path}`, { tags: ['PII'] }]));

/** By author, then by entity. */
export const NOTES: Record<string, Record<string, Note>> = {
  priya: {
    'orders.created': {
      owner: 'checkout',
      service: 'checkout-service',
      description:
        'One record for each order placed, keyed by order id. Holds the name and address of the buyer.',
      sla: '99.95%, under 2 s',
      sensitivity: 'confidential',
      tags: ['PII', 'tier-1'],
    },
    'orders.cancelled': { owner: 'checkout', service: 'checkout-service', tags: ['tier-1'] },
    'orders.status': {
      owner: 'checkout',
      description: 'The latest state of each order, for the account page.',
    },
    'checkout.carts': { owner: 'storefront', description: 'Open carts. A tombstone closes one.' },
    'customers.profiles': {
      owner: 'identity',
      description: 'The current profile of each customer. A tombstone is an erasure request.',
      sensitivity: 'restricted',
      tags: ['GDPR', 'PII'],
    },
    'customers.consents': { owner: 'identity', sensitivity: 'confidential', tags: ['GDPR'] },
    'customers.logins': { owner: 'identity', tags: ['PII'] },
    ...personal('orders.created', 'customer.email', 'customer.phone', 'card.number'),
    ...personal('customers.profiles', 'email', 'phone', 'dateOfBirth'),
    'legacy.orders-v1': { description: 'Replaced by orders.created.', tags: ['deprecated'] },
    'group:checkout-service': { owner: 'checkout', tags: ['tier-1'] },
  },
  tomas: {
    'payments.authorized': {
      owner: 'payments',
      service: 'payments-processor',
      description: 'Written in transactions, so read it with read_committed.',
      sla: '99.99%, under 1 s',
      sensitivity: 'restricted',
      tags: ['PCI', 'tier-1'],
    },
    'payments.declined': { owner: 'payments', service: 'payments-processor', tags: ['PCI'] },
    'payments.refunded': { owner: 'payments', service: 'payments-processor', tags: ['PCI'] },
    'payments.dlq': {
      owner: 'payments',
      description: 'Orders that could not be charged, and refunds that the ledger refused.',
      tags: ['dead-letters'],
    },
    ...personal('payments.authorized', 'card.number'),
    'fraud.scores': { owner: 'risk', service: 'fraud-detector', sensitivity: 'internal' },
    'fraud.alerts': { owner: 'risk', service: 'fraud-detector', sensitivity: 'confidential' },
    'group:payments-processor': {
      owner: 'payments',
      description: 'Charges each new order.',
      tags: ['tier-1'],
    },
    'group:fraud-detector': { owner: 'risk' },
  },
  mei: {
    'web.clickstream': { owner: 'storefront', sensitivity: 'internal', tags: ['high-volume'] },
    'catalog.products': { owner: 'merchandising', sensitivity: 'public' },
    'catalog.prices': { owner: 'merchandising', sensitivity: 'public' },
    'inventory.stock-levels': { owner: 'fulfilment', service: 'inventory-service' },
    'shipping.shipments': { owner: 'fulfilment', service: 'shipping-service' },
    'analytics.order-facts': { owner: 'data', description: 'Feeds the daily revenue report.' },
    'group:inventory-service': { owner: 'fulfilment' },
    'group:shipping-service': { owner: 'fulfilment' },
    'group:analytics-etl': { owner: 'data', description: 'Loads the warehouse.', sla: 'Within 1 hour' },
  },
};
