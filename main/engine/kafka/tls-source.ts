import type tls from 'node:tls';
import type { Tls } from '../../../shared/contract/clusters.ts';
import { nodeTls } from '../node-network.ts';

export interface TlsSource {
  context: tls.SecureContextOptions;
  verify: Tls['verify'];
}

export const tlsOptions = (
  { context, verify }: TlsSource,
  secureContext = nodeTls().createSecureContext(context),
): tls.ConnectionOptions => ({
  secureContext,
  rejectUnauthorized: verify !== 'none',
  ...(verify !== 'full' && { checkServerIdentity: () => undefined }),
});
