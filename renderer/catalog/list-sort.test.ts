import { expect, onTestFinished, test, vi } from 'vitest';
import { firstSortOf } from './list-sort.ts';

test.each([
  ['topics', '{"by":"sizeBytes","descending":true}', { by: 'sizeBytes', descending: true }],
  ['topics', '{"by":"a column of another version","descending":true}', { by: 'name', descending: false }],
  ['groups', '{"by":', { by: 'name', descending: false }],
  ['acls', null, { by: 'principal', descending: false }],
  ['quotas', null, { by: 'user', descending: false }],
] as const)('the list of %s opens in an order that the engine has, after %s', (list, stored, expected) => {
  vi.stubGlobal('localStorage', { getItem: () => stored });
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(firstSortOf(list)).toEqual(expected);
});
