import type { SecretPlace } from '../../../../shared/service/common.ts';
import { readReference } from '../config/providers.ts';

export const sourceOf = (place: SecretPlace) =>
  'env' in place
    ? ({ from: 'env', variable: place.env } as const)
    : ({ from: 'file', path: place.file } as const);

export const readSecret = (place: SecretPlace, what: string): Promise<string> =>
  readReference(sourceOf(place), what);
