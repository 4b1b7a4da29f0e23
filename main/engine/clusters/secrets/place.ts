import type { SecretPlace } from '../../../../shared/service/common.ts';
import { readReference } from '../config/providers.ts';

export const readSecret = (place: SecretPlace, what: string): Promise<string> =>
  readReference(
    'env' in place ? { from: 'env', variable: place.env } : { from: 'file', path: place.file },
    what,
  );
