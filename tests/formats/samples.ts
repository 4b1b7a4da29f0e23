import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const fixturePath = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const fixtureText = (name: string) => readFileSync(fixturePath(name), 'utf8');

/** Bytes that generate.py had Python's libraries write. */
export const written = (name: string) => Buffer.from(JSON.parse(fixtureText('records.json'))[name], 'hex');

// What the records of samples.py must decode to.

export const AVRO_ORDER =
  '{"id":9223372036854775807,"customer":{"name":"Zoë \\"Z\\"","email":null},"status":"PAID",' +
  '"total":12345678901234567890.10,"refund":-0.005,"day":"2026-03-01","opens":"09:30:00.250",' +
  '"closes":"23:59:59.999999","placed":"2026-03-01T09:30:00.005Z","born":"1969-12-31T23:59:59.999999Z",' +
  '"traced":"2026-03-01T09:30:00.123456789Z","local":"2026-03-01T09:30:00.000",' +
  '"token":"0e3f7a52-6c1d-4b8e-9a70-5d2c1f4e8b63","term":{"months":1,"days":2,"milliseconds":3000},' +
  '"weight":0.1,"ratios":[1.5,"-Infinity"],"counts":{"b":-1,"1":2},"note":"gift","seal":"/w==","__proto__":true}';

export const PROTO_LINE = '{"sku":"sku-1","count":2}';

export const PROTO_ORDER =
  `{"id":-9223372036854775808,"customer":{"full_name":"Zoë"},"status":"PAID","lines":[${PROTO_LINE},{"sku":"","count":0}],` +
  '"notes":{"-7":"late"},"deltas":[-1,9007199254740993],"serial":18446744073709551615,"hash":18446744073709551614,' +
  '"below":-5,"weight":0.1,"ratio":"Infinity","seal":"/w==","voucher":0,"placed_at":"2026-03-01T09:30:00.000005Z",' +
  '"wait":"-0.500s","coupon":"","extra":{"tags":["a",1.5,null,{"deep":true}]},' +
  '"price":{"currency_code":"EUR","units":12,"nanos":0},"retries":0}';
