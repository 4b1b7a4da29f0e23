import tls from 'node:tls';
import type { Tls } from '../../../shared/contract/clusters.ts';

export interface TlsSource {
  context: tls.SecureContextOptions;
  verify: Tls['verify'];
}

export const tlsOptions = (
  { context, verify }: TlsSource,
  secureContext = tls.createSecureContext(context),
): tls.ConnectionOptions => ({
  secureContext,
  rejectUnauthorized: verify !== 'none',
  ...(verify !== 'full' && { checkServerIdentity: () => undefined }),
});
