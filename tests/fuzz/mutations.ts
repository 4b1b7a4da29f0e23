import * as fc from 'fast-check';
import { isObject } from '../../shared/json-object.ts';

/** Text and bytes are changed as they stand. Anything else is JSON, whose values are changed too. */
export type Sample = string | Buffer | object;

/** A parser that takes the square of this in steps runs for many seconds. */
const LONG_BYTES = 150_000;

export const bytesOf = (sample: Sample): Buffer =>
  Buffer.isBuffer(sample)
    ? sample
    : Buffer.from(typeof sample === 'string' ? sample : JSON.stringify(sample));

const TOKENS = [
  ...' \t\n\r\0"\'`\\/()[]{}<>,.:;=#%&*@$|?!-_0aé\u2028\ufeff',
  ...[
    '__proto__',
    'constructor',
    '%E0',
    '\\ud800',
    '${',
    '/*',
    '- ',
    '&a ',
    '*a',
    '<<: ',
    '---\n',
    '1e999',
    '-1',
  ],
].map((token) => Buffer.from(token));
const LENGTHS = ['ff', '80', '7fffffff', 'ffffffff', '80000000', 'feffffff0f', 'ffffffffffffffffff01'].map(
  (digits) => Buffer.from(digits, 'hex'),
);

const ODD_VALUES = [
  ...['null', 'true', '0', '-1', '0.5', '1e999', '1e18', '9007199254740993', '[]', '{}', '[null]', '[[]]'],
  ...['""', '" "', '"__proto__"', '"constructor"', '"%"', '"\\ud800"', '"\\u0000"', '"9999-99-99T99:99:99Z"'],
  ...['{"toString":1,"valueOf":1}', '{"__proto__":{"a":1}}', '{"$ref":"#"}'],
];

const place = fc.noBias(fc.nat());
const token = fc.constantFrom(...TOKENS, ...LENGTHS);
const spliced = (bytes: Buffer, at: number, removed: number, added: Uint8Array) =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);

const ByteEdit = fc.record({
  at: place,
  removed: fc.constantFrom(0, 0, 1, 1, 4, 20, Infinity),
  /** A number copies from that place. */
  added: fc.oneof(token, token, fc.uint8Array({ maxLength: 3 }), place),
});

const withEditedBytes = (sample: Sample) =>
  fc.array(ByteEdit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((bytes, { at, removed, added }) => {
      const within = (number: number) => number % (bytes.length + 1);
      const piece = typeof added === 'number' ? bytes.subarray(within(added)).subarray(0, 30) : added;
      return spliced(bytes, within(at), removed, piece);
    }, bytesOf(sample)),
  );

/** One value of the JSON gives way to another. */
function withValue(sample: object, at: number, json: string): Buffer {
  const count = (value: unknown): number =>
    isObject(value) || Array.isArray(value)
      ? Object.values(value).reduce((sum: number, each) => sum + count(each), 1)
      : 1;
  let left = at % count(sample);
  const marked = JSON.stringify(sample, (_key, value) => (left-- === 0 ? 'REPLACED' : value));
  return Buffer.from(marked.replace('"REPLACED"', () => json));
}

const isJson = (sample: Sample) => typeof sample !== 'string' && !Buffer.isBuffer(sample);
const withValues = (sample: Sample, values: fc.Arbitrary<string>) =>
  isJson(sample) ? [fc.tuple(place, values).map(([at, json]) => withValue(sample as object, at, json))] : [];

/** Still JSON, with one odd value. */
export const misshapen = (sample: object): fc.Arbitrary<Buffer> =>
  fc.tuple(place, fc.constantFrom(...ODD_VALUES)).map(([at, json]) => withValue(sample, at, json));

export const shortInputs = (samples: Sample[]): fc.Arbitrary<Buffer> =>
  fc.oneof(
    fc
      .oneof(fc.uint8Array(), fc.string({ unit: 'binary' }), fc.json())
      .map((each) => Buffer.from(each as string)),
    ...samples
      .flatMap((sample) => [withEditedBytes(sample), ...withValues(sample, fc.constantFrom(...ODD_VALUES))])
      .map((arbitrary) => ({ arbitrary, weight: 4 })),
  );

const nested = (open: string, close: string) => `${open.repeat(20_000)}1${close.repeat(20_000)}`;
const LongValue = fc.oneof(
  fc.constantFrom(nested('[', ']'), nested('{"a":', '}')),
  fc.constantFrom(...TOKENS).map((each) => JSON.stringify(`a${Buffer.alloc(LONG_BYTES, each).toString()}!a`)),
);

/** A short piece, many times over, is what makes a pattern backtrack or a parser recurse. */
const withRepeats = (bytes: Buffer) =>
  fc
    .tuple(place, fc.oneof(token, fc.integer({ min: 1, max: 24 })), fc.boolean())
    .map(([number, piece, endsThere]) => {
      const at = number % bytes.length;
      const repeated = typeof piece === 'number' ? bytes.subarray(at, at + piece) : piece;
      const length = LONG_BYTES - (LONG_BYTES % repeated.length);
      return spliced(bytes, at, endsThere ? Infinity : 0, Buffer.alloc(length, repeated));
    });

export const longInputs = (samples: Sample[]): fc.Arbitrary<Buffer> =>
  fc.oneof(...samples.flatMap((sample) => [withRepeats(bytesOf(sample)), ...withValues(sample, LongValue)]));
