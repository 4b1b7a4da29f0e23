import { expect, test } from 'vitest';
import { publisherConfig } from './publisher.ts';

test('a setting that is empty, as an unset one is in a workflow, changes nothing', () => {
  expect(publisherConfig({ HEADWATER_UPDATE_URL: '', HEADWATER_AZURE_SIGNING: '' })).toEqual({});
});

test('updates come only over https, and half a signing account is refused', () => {
  expect(() => publisherConfig({ HEADWATER_UPDATE_URL: 'http://updates.example' })).toThrow('not an https');
  expect(() => publisherConfig({ HEADWATER_AZURE_SIGNING: '{"publisherName":"A"}' })).toThrow(
    'not understood',
  );
});
