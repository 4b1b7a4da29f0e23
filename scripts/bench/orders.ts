import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

export const RECORDS = 2_000_000;
export const PARTITIONS = 6;
export const RARE_CUSTOMER = 'c-7f3k9q2';
export const RARE_RECORDS = 20;
/** Only the rare records cost more. */
export const HIGHEST_USUAL_TOTAL = 1000;

const STATUSES = ['created', 'paid', 'packed', 'shipped', 'delivered', 'returned'];
const CITIES = ['Lisbon', 'Hamburg', 'Lyon', 'Turin', 'Gdansk', 'Malm\\u00f6', 'Utrecht', 'Leeds'];
const NAMES = ['ana', 'bruno', 'chloe', 'dmitri', 'elena', 'farid', 'greta', 'hugo', 'ines', 'jonas'];
const LINES_PER_CHUNK = 10_000;

/** xorshift, so that every run reads the same bytes. */
function seededIntegers() {
  let state = 0x2545f491;
  return (below: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}

export function* orderChunks(): Generator<string> {
  const integer = seededIntegers();
  const pick = (choices: string[]) => choices[integer(choices.length)];
  const hex = () =>
    integer(2 ** 32)
      .toString(16)
      .padStart(8, '0');
  const item = () => `{"sku":"sku-${10_000 + integer(90_000)}","quantity":${1 + integer(5)}}`;
  for (let start = 0; start < RECORDS; start += LINES_PER_CHUNK) {
    let chunk = '';
    for (let index = start; index < start + LINES_PER_CHUNK; index++) {
      const rare = index % (RECORDS / RARE_RECORDS) === 54_321;
      const id = `ord-${10_000_000 + index}`;
      const customer = rare ? RARE_CUSTOMER : `c-${1_000_000 + integer(9_000_000)}`;
      const total = integer(HIGHEST_USUAL_TOTAL * 100) / 100 + (rare ? HIGHEST_USUAL_TOTAL + 1 : 0);
      chunk +=
        `${id}\t{"orderId":"${id}","status":"${pick(STATUSES)}",` +
        `"createdAt":"${new Date(1_780_000_000_000 + index * 37).toISOString()}",` +
        `"customer":{"id":"${customer}","email":"${pick(NAMES)}${integer(10_000)}@example.com","city":"${pick(CITIES)}"},` +
        `"items":[${item()},${item()}],"total":${total.toFixed(2)},"currency":"EUR","channel":"web","coupon":null,"gift":false,` +
        `"traceId":"${hex()}${hex()}${hex()}${hex()}"}\n`;
    }
    yield chunk;
  }
}

/** A key, a tab and an order on each line, as `kcat -P` reads them. */
export const writeOrders = (file: string): Promise<void> => pipeline(orderChunks, createWriteStream(file));
