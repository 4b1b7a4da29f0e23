import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK } from '../../../shared/payloads/payload.ts';
import { lensOf, viewOf } from '../../../tests/support/records.ts';
import { Mark, skim } from './skim.ts';
import { rowsReader, type Slot } from './slots.ts';
import type { Step } from './syntax.ts';

const PATHS: Step[][] = [['a'], ['é'], ['a', 'a'], ['a', 0], ['a', 1, 'b'], ['b', -1], ['b', null, 'a']];
const slots = PATHS.flatMap((steps) =>
  (['value', 'number', 'untyped', 'identity', 'written'] as const).map((reading): Slot => ({
    name: '',
    column: 'value',
    steps,
    reading,
  })),
);
slots.push({
  name: '',
  column: 'value',
  steps: ['b', null],
  reading: 'value',
  parts: [{ steps: [], reading: 'value' }],
});
const read = rowsReader(slots);

const SCALARS =
  String.raw`0 -0 7 -12 1.0 -0.50 4.2e1 1E-2 123456789012345 9007199254740993 18446744073709551616 1e400
  true false null "" "7" "é" "\u00e9" "a\"b" "\\" "\ud800" "}"`.split(/\s+/);
const space = fc.constantFrom('', '', '', ' ', '\n\t');
const name = fc.constantFrom('"a"', '"a"', '"a"', '"b"', '"b"', '"b"', '"é"', '"ba"', '"\\u0061"');
const { object } = fc.letrec<{ object: string; value: string }>((tie) => ({
  object: fc
    .array(fc.tuple(space, name, space, fc.constant(':'), tie('value')), { maxLength: 4 })
    .map((members) => `{${members.map((parts) => parts.join('')).join()}}`),
  value: fc
    .tuple(
      space,
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(...SCALARS),
        fc.tuple(fc.integer(), fc.nat(99_999)).map((parts) => parts.join('.')),
        tie('object'),
        fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
      ),
      space,
    )
    .map((parts) => parts.join('')),
}));
const damage = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', '\xff', '\x01', ...'{}[],:"\\0.e-+ ux'));

test('skimming gives what decoding gives, also of damaged JSON', async () => {
  let skimmed = 0;
  await fc.assert(
    fc.asyncProperty(object, fc.option(damage, { freq: 2 }), async (json, change) => {
      const whole = Buffer.from(json);
      const [place, removed, added] = change ?? [0, 0, ''];
      const at = place % (whole.length + 1);
      const value = Buffer.concat([
        whole.subarray(0, at),
        Buffer.from(added, 'latin1'),
        whole.subarray(at + removed),
      ]);
      const decoded = viewOf({ value });
      const { format } = decoded.payload('value');
      expect(decoded.plainValue).toBeNull();
      expect(read([viewOf({ value })])).toEqual(read([decoded]));
      if (!skim(value, new Mark())) return;
      skimmed++;
      expect(format).toBe('json');
    }),
    { seed: 20261225, numRuns: 3000 },
  );
  expect(skimmed).toBeGreaterThan(1000);
});

test('a masked value, or one that is to be read as text, is not skimmed', () => {
  const value = '{"a":"secret"}';
  const masked = lensOf();
  masked.masker = {
    covers: () => true,
    mask: (_side, payload) => ({ ...payload, text: `{"a":"${MASK}"}` }),
    maskHeader: (_name, payload) => payload,
  };
  const views = [lensOf(), masked, lensOf({ value: { format: 'text' } })].map((lens) =>
    viewOf({ value }, lens),
  );
  expect(rowsReader(slots.slice(0, 1))(views)).toEqual(['secret', MASK, null]);
});
