import { ensurePython } from './python.ts';

/** A Python with the reference library of Standard Webhooks, which judges our signatures. */
export const ensureStandardWebhooks = (): Promise<string> =>
  ensurePython({
    name: 'standard-webhooks',
    what: 'the Standard Webhooks library',
    packages: ['standardwebhooks==1.4.2'],
    module: 'standardwebhooks',
  });
