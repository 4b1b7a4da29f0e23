import { expect, test } from 'vitest';
import { fieldLabel, valueText } from './wording.ts';

test('the history tells a check in words, and keeps as JSON what it cannot understand', () => {
  const field = 'quality:check:freshness';
  expect(fieldLabel(field)).toBe('Check freshness');
  expect(valueText(field, { kind: 'freshness', within: '5m' })).toMatch(
    /^The newest record must be at most 5/,
  );
  expect(valueText(field, { kind: 'newer' })).toBe('{"kind":"newer"}');
});
