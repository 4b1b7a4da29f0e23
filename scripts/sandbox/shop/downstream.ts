// The applications that follow what the others did.
import { loyaltyPoints } from './encodings.ts';
import { chance } from './fake.ts';
import type { Click } from './front.ts';
import type { Order } from './new-order.ts';
import { about, type Payment, type Refund, type Shipment } from './orders.ts';
import type { Application, Output } from './types.ts';

const statusBecomes = (status: string) => (order: Pick<Order, 'orderId'>, now: Date) => [
  about('orders.status', order, now, { status }),
];

export const orderTracker: Application = {
  user: 'order-tracker',
  clientId: 'order-tracker',
  writes: ['orders.status'],
  reader: {
    group: 'order-tracker',
    on: {
      'orders.cancelled': statusBecomes('cancelled'),
      'payments.declined': statusBecomes('payment_failed'),
      'shipping.shipments': statusBecomes('shipped'),
    },
  },
};

const email = (template: string) => (order: Pick<Payment, 'orderId' | 'customer'>, now: Date) => [
  about('notifications.email', order, now, { to: order.customer.email, name: order.customer.name, template }),
];

function announceShipment(shipment: Shipment, now: Date): Output[] {
  if (chance(0.7)) return email('order-shipped')(shipment, now);
  const text = `Your order is on its way 📦 Track it with ${shipment.trackingNumber}`;
  return [about('notifications.sms', shipment, now, { to: shipment.customer.phone, text })];
}

export const notifications: Application = {
  user: 'notifications',
  clientId: 'notification-sender',
  writes: ['notifications.*'],
  codec: 'Snappy',
  reader: {
    group: 'notification-sender',
    on: {
      'payments.declined': email('payment-failed'),
      'shipping.shipments': announceShipment,
      'customers.consents': () => [],
    },
  },
};

function orderFact(order: Order, now: Date): Output[] {
  const { customer, shippingAddress, total, currency, createdAt } = order;
  const fact = {
    customerEmail: customer.email,
    country: shippingAddress.country,
    total,
    currency,
    createdAt,
  };
  return [about('analytics.order-facts', order, now, fact), loyaltyPoints(order, now)];
}

const funnelEvent = ({ sessionId, event, path, at }: Click): Output[] =>
  event === 'add_to_cart'
    ? [{ topic: 'analytics.funnel-events', key: sessionId, value: { sessionId, step: event, path, at } }]
    : [];

export const analytics: Application = {
  user: 'analytics',
  clientId: 'analytics-etl',
  writes: ['analytics.*'],
  codec: 'ZSTD',
  reader: {
    group: 'analytics-etl',
    behindMinutes: 45,
    on: { 'web.clickstream': funnelEvent, 'orders.created': orderFact },
  },
};

function bookRefund({ amount }: Refund): Output[] {
  if (amount <= 500) return [];
  throw new Error('ERROR: new row for relation "refunds" violates check constraint "amount_within_limit"');
}

/** Stands in for a Kafka Connect sink that writes to a database. */
export const ledgerSink: Application = {
  user: 'connect',
  clientId: 'connector-consumer-ledger-sink-0',
  writes: ['payments.dlq'],
  reader: {
    group: 'connect-ledger-sink',
    on: { 'payments.refunded': bookRefund },
    deadLetters: { topic: 'payments.dlq', framework: 'connect' },
  },
};

export const recommendations: Application = {
  user: 'recommendations',
  clientId: 'recommender',
  writes: [],
  reader: {
    group: 'recommendations-v1',
    abandoned: true,
    behindMinutes: 150,
    on: { 'web.search-queries': () => [], 'catalog.prices': () => [] },
  },
};
