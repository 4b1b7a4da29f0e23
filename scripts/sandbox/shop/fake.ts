// Made-up people and goods. Addresses, phone numbers and cards come from ranges reserved for examples.
import { randomBytes, randomInt } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

export const chance = (probability: number) => Math.random() < probability;
export const between = (least: number, most: number) => randomInt(least, most + 1);
const nth = <T>(items: readonly T[], index: number) => items[index % items.length] as T;
export const pick = <T>(items: readonly T[]) => nth(items, randomInt(items.length));
export const newId = (prefix: string) => `${prefix}_${randomBytes(6).toString('hex')}`;
export const money = (amount: number) => Math.round(amount * 100) / 100;
export const ipAddress = () => `${pick(['192.0.2', '198.51.100', '203.0.113'])}.${between(1, 254)}`;

/** Beyond 2^53, so a reader that parses it as a double shows the wrong digits. */
export const snowflakeId = (now: Date) => (BigInt(now.getTime()) << 22n) | BigInt(randomInt(2 ** 22));

const FIRST_NAMES =
  'Amara Björn Chloé Dev Elena Farid Grace Hiro Inés Jonas Kemi Liam Mei Noor Oskar Priya Zoë';
const LAST_NAMES =
  'Adeyemi Brandt Costa Dubois Eriksen Fischer García Haddad Ito Kowalski Murphy Nguyen Patel';
const STREETS = ['Alder Lane', 'Harbour Road', 'Mill Street', 'Orchard Way', 'Station Square'];
const CITIES = [
  { city: 'Portland', postcode: '97205', country: 'US' },
  { city: 'Leeds', postcode: 'LS1 4AP', country: 'GB' },
  { city: 'München', postcode: '80331', country: 'DE' },
  { city: 'Lyon', postcode: '69002', country: 'FR' },
  { city: 'Austin', postcode: '78701', country: 'US' },
  { city: 'Utrecht', postcode: '3511 AX', country: 'NL' },
];
const CARDS = [
  { brand: 'visa', number: '4242424242424242', expiry: '04/31' },
  { brand: 'visa', number: '4111111111111111', expiry: '11/30' },
  { brand: 'mastercard', number: '5555555555554444', expiry: '08/32' },
  { brand: 'amex', number: '378282246310005', expiry: '01/31' },
];
export const pickCard = () => pick(CARDS);

export const customers = Array.from({ length: 200 }, (_, index) => {
  const name = `${nth(FIRST_NAMES.split(' '), index)} ${nth(LAST_NAMES.split(' '), index)}`;
  const mailbox = name.normalize('NFD').replace(/\p{M}/gu, '').replace(' ', '.').toLowerCase();
  return {
    id: `cus_${10_400 + index}`,
    name,
    email: `${mailbox}@example.com`,
    phone: `+1 ${nth([202, 312, 415], index)} 555 01${String(index % 100).padStart(2, '0')}`,
    dateOfBirth: new Date(Date.UTC(1960, 0, 1 + index * 79)).toISOString().slice(0, 10),
    address: { street: `${1 + ((index * 7) % 120)} ${nth(STREETS, index)}`, ...nth(CITIES, index) },
  };
});

const RANGES = ['Alpine', 'Canyon', 'Delta', 'Fjord', 'Summit', 'Tundra'];
const GOODS = [
  ['tent', 'camping', 249],
  ['sleeping bag', 'camping', 139],
  ['stove', 'kitchen', 59],
  ['flask', 'kitchen', 24],
  ['rain jacket', 'clothing', 169],
  ['wool socks', 'clothing', 16],
  ['backpack', 'packs', 119],
  ['head torch', 'lighting', 39],
] as const;

export const products = GOODS.flatMap(([good, category, price], goodIndex) =>
  RANGES.map((range, rangeIndex) => ({
    sku: `SKU-${1000 + goodIndex * 100 + rangeIndex}`,
    name: `${range} ${good}`,
    category,
    price: money(price + rangeIndex * 5 + 0.95),
  })),
);

export const USER_AGENTS = [
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) Mobile/15E148',
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/131.0',
  'Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Firefox/133.0',
];

/** A valid PNG of random bars. */
export function barcodePng(): Buffer {
  const [widthBytes, height] = [32, 64];
  const chunk = (type: string, data: Buffer) => {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
    return framed;
  };
  const oneBitGrey = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]);
  oneBitGrey.writeUInt32BE(widthBytes * 8);
  oneBitGrey.writeUInt32BE(height, 4);
  const row = Buffer.concat([Buffer.alloc(1), randomBytes(widthBytes)]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', oneBitGrey),
    chunk('IDAT', deflateSync(Buffer.alloc(row.length * height, row))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
