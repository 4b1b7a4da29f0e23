import { Tls, type OAuthLogin, type Security } from '../../../../shared/contract/clusters.ts';
import { requestToken } from '../../registry/oauth.ts';
import { secretReader } from '../secrets/reader.ts';
import type { Vault } from '../secrets/vault.ts';
import { tunnelRoute } from '../tunnel/tunnels.ts';
import { renewingBy, type Lease } from './renewing.ts';

const TIMEOUT_MS = 10_000;

const tokens = renewingBy<string>();

export function oauthToken(
  login: OAuthLogin,
  security: Security,
  vault: Vault,
  fresh: boolean,
): Promise<Lease<string>> {
  return tokens(vault, [login, security.tunnel]).get(async () => {
    const { config, text, secure } = secretReader(vault);
    const secret = await text(login.secret, 'sasl.secret');
    // A client's id and secret are rotated together.
    const inFile = login.secret.from === 'config' ? (await config(login.secret.path)).sasl : null;
    const { clientId } = inFile?.mechanism === 'OAUTHBEARER' ? inFile : login;
    const trust = Tls.parse({ ca: login.ca, caPassword: login.caPassword });
    return requestToken({ ...login, clientId }, secret, {
      family: 'token',
      tls: /^https:/i.test(login.tokenUrl) ? (await secure(trust, 'sasl')).tls : undefined,
      route: tunnelRoute(security, vault),
      timeoutMs: TIMEOUT_MS,
      signal: new AbortController().signal,
    });
  }, fresh);
}
