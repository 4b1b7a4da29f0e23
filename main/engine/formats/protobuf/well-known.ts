import { dateTimeText, decimalJson, fractionText } from '../scalars.ts';

/** From the JSON of a message's fields, in order, to the plain value. Null keeps the fields. */
type Simplify = (fields: (string | undefined)[]) => string | null | undefined;

const NANOS_A_SECOND = 1e9;

/** 0, 3, 6 or 9 digits, as in Protobuf's own JSON. */
function shortFraction(nanos: number): [fraction: number, digits: number] {
  const digits = [0, 3, 6].find((count) => nanos % 10 ** (9 - count) === 0) ?? 9;
  return [nanos / 10 ** (9 - digits), digits];
}

const timestamp: Simplify = ([seconds, written]) => {
  const nanos = Number(written);
  const text = nanos >= 0 && nanos < NANOS_A_SECOND && dateTimeText(Number(seconds), ...shortFraction(nanos));
  return text ? `"${text}Z"` : null;
};

const duration: Simplify = ([seconds = '0', written]) => {
  const nanos = Number(written);
  if (Math.abs(nanos) >= NANOS_A_SECOND || nanos * Number(seconds) < 0) return null;
  const sign = nanos < 0 && seconds === '0' ? '-' : '';
  return `"${sign}${seconds}${fractionText(...shortFraction(Math.abs(nanos)))}s"`;
};

const decimal: Simplify = ([value = '""', , scale]) =>
  decimalJson(Buffer.from(value.slice(1, -1), 'base64'), Number(scale));

const anyValue: Simplify = ([, ...kinds]) => kinds.find((kind) => kind !== undefined) ?? 'null';

/** Messages that stand for their one field. */
export const WRAPPER = /^google\.protobuf\.((Double|Float|U?Int(32|64)|Bool|String|Bytes|List)Value|Struct)$/;

const SIMPLE = new Map([
  ['google.protobuf.Timestamp', timestamp],
  ['google.protobuf.Duration', duration],
  ['google.protobuf.Value', anyValue],
  ['confluent.type.Decimal', decimal],
]);

export const simplifierOf = (name: string): Simplify | undefined =>
  WRAPPER.test(name) ? ([only]) => only : SIMPLE.get(name);
