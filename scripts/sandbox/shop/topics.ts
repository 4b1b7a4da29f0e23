import type { Topic } from './types.ts';
import { HOUR_MS } from '../../../shared/time.ts';

const MIB = 1024 * 1024;

/** Whatever the time limit, the size limit keeps a forgotten sandbox from filling the disk. */
const hours = (count: number) => ({
  'retention.ms': count * HOUR_MS,
  'retention.bytes': 4 * MIB,
  'segment.bytes': MIB,
});
const days = (count: number) => hours(count * 24);
const compacted = { 'cleanup.policy': 'compact', 'segment.bytes': MIB };
const compactedFor = (dayCount: number) => ({ ...days(dayCount), 'cleanup.policy': 'compact,delete' });

export const topics: Record<string, Topic> = {
  'web.clickstream': { partitions: 12, config: days(1) },
  'web.search-queries': { partitions: 3, config: days(3) },
  'web.access-log': { partitions: 2, config: hours(6) },
  'checkout.carts': { partitions: 6, config: compactedFor(2) },
  'orders.created': { partitions: 6, config: days(30) },
  'orders.cancelled': { partitions: 3, config: days(30) },
  'orders.status': { partitions: 6, config: compactedFor(90) },
  'payments.authorized': { partitions: 6, config: days(90) },
  'payments.declined': { partitions: 3, config: days(90) },
  'payments.refunded': { partitions: 1, config: days(365) },
  'payments.dlq': { partitions: 1, config: days(14) },
  'billing.invoices': { partitions: 1, config: days(365) },
  'billing.settlements': { partitions: 1, config: days(365) },
  'fraud.scores': { partitions: 3, config: days(7) },
  'fraud.alerts': { partitions: 1, config: days(180) },
  'inventory.reserved': { partitions: 3, config: days(7) },
  'inventory.stock-levels': { partitions: 3, config: { ...compacted, 'min.cleanable.dirty.ratio': 0.1 } },
  'inventory.restock-requests': { partitions: 1, config: days(14) },
  'warehouse.scans': { partitions: 1, config: days(3) },
  'shipping.shipments': { partitions: 3, config: days(30) },
  'shipping.tracking-events': { partitions: 3, config: days(14) },
  'shipping.labels': { partitions: 2, config: { ...days(3), 'max.message.bytes': MIB / 2 } },
  'shipping.parcel-positions': { partitions: 1, config: days(3) },
  'notifications.email': { partitions: 3, config: days(3) },
  'notifications.sms': { partitions: 1, config: days(3) },
  'customers.profiles': { partitions: 3, config: { ...compacted, 'delete.retention.ms': 72 * HOUR_MS } },
  'customers.consents': { partitions: 1, config: compacted },
  'customers.logins': { partitions: 3, config: days(30) },
  'catalog.products': { partitions: 3, config: compacted },
  'catalog.prices': { partitions: 3, config: compacted },
  'catalog.supplier-feed': {
    partitions: 2,
    config: { ...hours(12), 'message.timestamp.type': 'LogAppendTime' },
  },
  'analytics.order-facts': { partitions: 3, config: days(365) },
  'analytics.funnel-events': { partitions: 3, config: days(7) },
  'analytics.loyalty-points': { partitions: 1, config: days(365) },
  'search.index-snapshots': {
    partitions: 1,
    config: { ...compacted, 'segment.bytes': 5 * MIB, 'max.message.bytes': 5 * MIB },
  },
  // Nobody writes or reads it.
  'legacy.orders-v1': { partitions: 8, config: { 'retention.ms': -1 } },
};
