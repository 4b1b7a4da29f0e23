import { usernameOf } from '../../../shared/contract/clusters.ts';
import type { Credentials } from '../kafka/link.ts';
import { bearerFor, type Reach } from './login/bearer.ts';
import { secretReader } from './secrets/reader.ts';
import type { Vault } from './secrets/vault.ts';
import { brokerRoute } from './tunnel/tunnels.ts';

const SASL_NAMES = {
  PLAIN: 'plain',
  'SCRAM-SHA-256': 'scram-sha-256',
  'SCRAM-SHA-512': 'scram-sha-512',
} as const;

/** Contacts nobody: the token and the tunnel are asked for when a socket needs them. */
export async function resolveCredentials(reach: Reach, vault: Vault): Promise<Credentials> {
  const { config, text, secure } = secretReader(vault);
  const { sasl, tls } = reach.security;
  const credentials: Credentials = { route: brokerRoute(reach.security, vault) };
  if (sasl && 'password' in sasl) {
    const password = await text(sasl.password, 'sasl.password');
    // An API key and its secret are rotated together.
    const username =
      (sasl.password.from === 'config' && usernameOf(await config(sasl.password.path))) || sasl.username;
    credentials.sasl = { mechanism: SASL_NAMES[sasl.mechanism], username, password } as Credentials['sasl'];
  } else if (sasl) credentials.bearer = () => bearerFor(sasl, reach, vault);
  return tls ? { ...credentials, ...(await secure(tls, 'tls')) } : credentials;
}
