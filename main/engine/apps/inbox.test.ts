import { expect, test } from 'vitest';
import type { App } from '../../../shared/contract/apps.ts';
import type { Producer } from '../../../shared/contract/producers.ts';
import { producerItems } from './inbox.ts';

const producer = {
  topic: 'refunds',
  producerId: '7',
  app: null,
  transactionalId: null,
  clientId: null,
  nextStep: null,
  principal: 'User:billing',
  candidates: [{ app: 'billing', owner: 'finance', evidence: [] }],
} as unknown as Producer;
const claiming = (...names: string[]) =>
  [
    {
      name: 'billing',
      registered: true,
      claims: names.map((name) => ({ kind: 'principal', name, grade: 'declared' })),
    },
  ] as App[];

test('the inbox does not offer a claim that the candidate has already', () => {
  expect(producerItems([producer], claiming())).toMatchObject([
    { key: 'principal:User:billing', suggestion: { app: 'billing' } },
  ]);
  expect(producerItems([producer], claiming('User:billing'))).toMatchObject([
    { key: 'output:refunds', ties: [{ kind: 'output' }], candidates: [{ app: 'billing' }] },
  ]);
});
