import { money, newId, snowflakeId } from './fake.ts';
import type { Cart } from './front.ts';

export function newOrder({ cartId, customer, shippingAddress, card, items, currency }: Cart, now: Date) {
  const total = money(items.reduce((sum, item) => sum + item.quantity * item.unitPrice, 0));
  const ids = { orderId: newId('ord'), ledgerId: snowflakeId(now), cartId };
  return { ...ids, customer, shippingAddress, card, items, total, currency, createdAt: now.toISOString() };
}

export type Order = ReturnType<typeof newOrder>;
