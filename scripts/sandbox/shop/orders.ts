// The path of an order, from the cart to the door.
import { invoice, parcelPosition, settlement, warehouseScan } from './encodings.ts';
import { barcodePng, between, chance, money, newId, pick } from './fake.ts';
import type { Cart } from './front.ts';
import { newOrder, type Order } from './new-order.ts';
import type { Application, Output } from './types.ts';

export type Payment = Pick<Order, 'orderId' | 'customer' | 'shippingAddress'>;
export type Shipment = Pick<Order, 'orderId' | 'customer'> & { trackingNumber: string };
export type Refund = { amount: number };
type Cancellation = Pick<Order, 'orderId' | 'total' | 'currency'>;

/** A record keyed by its order, so that one order's records stay in sequence. */
export const about = (
  topic: string,
  { orderId }: Pick<Order, 'orderId'>,
  now: Date,
  fields: object,
): Output => ({
  topic,
  key: orderId,
  value: { orderId, ...fields, at: now.toISOString() },
});

function placeOrder(cart: Cart, now: Date): Output[] {
  if (cart.status !== 'submitted') return [];
  const order = newOrder(cart, now);
  const created = { topic: 'orders.created', key: order.orderId, value: order };
  if (chance(0.95)) return [created];
  const reason = pick(['changed_mind', 'ordered_twice', 'wrong_address']);
  return [
    created,
    about('orders.cancelled', order, now, { reason, total: order.total, currency: order.currency }),
  ];
}

export const checkout: Application = {
  user: 'checkout',
  clientId: 'checkout-service',
  writes: ['orders.created', 'orders.cancelled'],
  codec: 'Snappy',
  reader: { group: 'checkout-service', on: { 'checkout.carts': placeOrder } },
};

function charge(order: Order, now: Date): Output[] {
  const { customer, shippingAddress, card, total: amount, currency } = order;
  if (!['EUR', 'GBP', 'USD'].includes(currency)) throw new Error(`Unsupported currency: ${currency}`);
  const payment = { paymentId: newId('pay'), ledgerId: order.ledgerId, amount, currency, card, customer };
  if (chance(0.92)) {
    const authorized = about('payments.authorized', order, now, { ...payment, shippingAddress });
    return [authorized, invoice(order, now), settlement(order, now)];
  }
  const reason = pick(['insufficient_funds', 'expired_card', 'do_not_honor']);
  return [about('payments.declined', order, now, { ...payment, reason })];
}

const refund = (order: Cancellation, now: Date) => [
  about('payments.refunded', order, now, {
    refundId: newId('ref'),
    amount: order.total,
    currency: order.currency,
  }),
];

export const payments: Application = {
  user: 'payments',
  clientId: 'payments-processor',
  writes: ['payments.*', 'billing.*'],
  codec: 'ZSTD',
  transactionalId: 'payments-processor-tx-0',
  reader: {
    group: 'payments-processor',
    on: { 'orders.created': charge, 'orders.cancelled': refund },
    deadLetters: { topic: 'payments.dlq', framework: 'spring' },
  },
};

function score(order: Order, now: Date): Output[] {
  const risk = money(Math.random() ** 4);
  const scored = about('fraud.scores', order, now, { customerId: order.customer.id, risk, model: 'gbm-7' });
  if (risk < 0.85) return [scored];
  const rule = pick(['card_velocity', 'address_mismatch', 'new_device']);
  return [scored, about('fraud.alerts', order, now, { email: order.customer.email, risk, rule })];
}

export const fraud: Application = {
  user: 'fraud',
  clientId: 'fraud-detector',
  writes: ['fraud.*'],
  reader: {
    group: 'fraud-detector',
    protocol: 'consumer',
    on: { 'orders.created': score, 'customers.logins': () => [] },
  },
};

function reserve(order: Order, now: Date): Output[] {
  const warehouse = pick(['rotterdam', 'leeds', 'reno']);
  const items = order.items.map(({ sku, quantity }) => ({ sku, quantity }));
  const levels = items.flatMap(({ sku }): Output[] => {
    const value = { sku, warehouse, available: between(0, 400), at: now.toISOString() };
    const level = { topic: 'inventory.stock-levels', key: sku, value };
    return value.available < 10 ? [level, { ...level, topic: 'inventory.restock-requests' }] : [level];
  });
  return [about('inventory.reserved', order, now, { warehouse, items }), ...levels];
}

export const inventory: Application = {
  user: 'inventory',
  clientId: 'inventory-service',
  writes: ['inventory.*'],
  codec: 'LZ4',
  reader: { group: 'inventory-service', members: 2, on: { 'orders.created': reserve } },
};

function ship(payment: Payment, now: Date): Output[] {
  const { customer, shippingAddress } = payment;
  const parcel = { carrier: pick(['dhl', 'ups', 'postnl']), trackingNumber: `TRK${between(1e9, 9e9)}` };
  return [
    about('shipping.shipments', payment, now, { ...parcel, customer, shippingAddress }),
    about('shipping.tracking-events', payment, now, { ...parcel, status: 'label_printed' }),
    { topic: 'shipping.labels', key: parcel.trackingNumber, value: barcodePng() },
    parcelPosition(payment.orderId, parcel.trackingNumber, now),
  ];
}

export const shipping: Application = {
  user: 'shipping',
  clientId: 'shipping-service',
  writes: ['shipping.*', 'warehouse.scans'],
  codec: 'GZIP',
  reader: {
    group: 'shipping-service',
    on: {
      'payments.authorized': ship,
      'inventory.reserved': (reserved, now) => [warehouseScan(reserved, now)],
    },
  },
};
