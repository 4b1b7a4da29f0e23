// The records that are not JSON.
import { encode } from '@msgpack/msgpack';
import avro from 'avsc';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import protobuf from 'protobufjs';
import { between, chance, money, pick } from './fake.ts';
import type { Order } from './new-order.ts';
import type { Output } from './types.ts';

export const PROTO_FILE = join(import.meta.dirname, 'schemas', 'parcel-position.proto');
export const AVRO_FILE = join(import.meta.dirname, 'schemas', 'loyalty-points.avsc');

const ParcelPosition = protobuf.loadSync(PROTO_FILE).lookupType('shop.shipping.ParcelPosition');
const PointsEarned = avro.Type.forSchema(JSON.parse(readFileSync(AVRO_FILE, 'utf8')));

function int64(value: bigint): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64BE(value);
  return bytes;
}

const escapeXml = (text: string) => text.replace(/[<&"]/g, (char) => `&#${char.charCodeAt(0)};`);

export function invoice({ orderId, customer, items, total, currency }: Order, now: Date): Output {
  const lines = items.map(
    ({ sku, name, quantity, unitPrice }) =>
      `  <line sku="${escapeXml(sku)}" quantity="${quantity}" price="${unitPrice}">${escapeXml(name)}</line>`,
  );
  const value = [
    `<invoice order="${escapeXml(orderId)}" issued="${now.toISOString()}">`,
    `  <buyer id="${escapeXml(customer.id)}">${escapeXml(customer.name)}</buyer>`,
    ...lines,
    `  <total currency="${currency}">${total.toFixed(2)}</total>`,
    '</invoice>',
  ].join('\n');
  return { topic: 'billing.invoices', key: orderId, value, headers: { 'content-type': 'application/xml' } };
}

export const SETTLEMENT_COLUMNS = ['orderId', 'scheme', 'gross', 'fee', 'currency', 'day'];

export const settlement = ({ orderId, ledgerId, card, total, currency }: Order, now: Date): Output => ({
  topic: 'billing.settlements',
  key: int64(ledgerId),
  value: [orderId, card.brand, total, money(total * 0.014), currency, now.toISOString().slice(0, 10)].join(),
  headers: { 'content-type': 'text/csv' },
});

export const warehouseScan = (reserved: { orderId: string; warehouse: string }, now: Date): Output => ({
  topic: 'warehouse.scans',
  key: Buffer.from(randomUUID().replaceAll('-', ''), 'hex'),
  value: Buffer.from(
    encode({
      orderId: reserved.orderId,
      warehouse: reserved.warehouse,
      bin: `${pick(['A', 'B', 'C'])}-${between(10, 48)}`,
      scanner: { id: between(1, 24), battery: between(8, 100) },
      at: now,
    }),
  ),
  headers: { 'content-type': 'application/msgpack' },
});

export function parcelPosition(orderId: string, trackingNumber: string, now: Date): Output {
  const point = { latitude: between(519_000, 519_600) / 1e4, longitude: between(44_000, 45_000) / 1e4 };
  const position = { trackingNumber, orderId, leg: between(1, 3), point, atMs: now.getTime() };
  return {
    topic: 'shipping.parcel-positions',
    key: trackingNumber,
    value: Buffer.from(ParcelPosition.encode(position).finish()),
    headers: { 'content-type': 'application/x-protobuf' },
  };
}

export const loyaltyPoints = ({ orderId, customer, total }: Order, now: Date): Output => ({
  topic: 'analytics.loyalty-points',
  key: customer.id,
  value: PointsEarned.toBuffer({
    customerId: customer.id,
    orderId,
    points: Math.floor(total),
    campaign: chance(0.3) ? 'winter-double' : null,
    earnedAt: now.getTime(),
  }),
  headers: { 'content-type': 'avro/binary' },
});
