import { expect, test } from 'vitest';
import { bearerRefused } from './bearer.ts';

const refusedWith = (leftMs: number) =>
  bearerRefused(
    'b:9098',
    { issuer: 'aws', token: 't0ken', expiresAtMs: Date.now() + leftMs },
    'Access denied',
  );

test('a token that ran out on its way is a passing failure, and a refusal of a good one is not', () => {
  expect(refusedWith(-60_000)).toMatchObject({ code: 'token-lapsed', retriable: true });
  expect(refusedWith(500)).toMatchObject({ code: 'token-lapsed', retriable: true });
  expect(refusedWith(600_000)).toMatchObject({ code: 'login-failed', retriable: false });
});
