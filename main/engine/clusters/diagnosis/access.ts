import type { IamLogin, OAuthLogin, Tunnel } from '../../../../shared/contract/clusters.ts';
import { formatDuration } from '../../../../shared/format.ts';
import { bearerFor, regionOf, type Reach } from '../login/bearer.ts';
import type { Vault } from '../secrets/vault.ts';
import { UnknownHostError } from '../tunnel/host-check.ts';
import { carrierOf } from '../tunnel/tunnels.ts';
import { failure, flawed, isPlainToElsewhere, type Outcome } from './probe.ts';

export async function checkTunnel(tunnel: Tunnel, vault: Vault): Promise<Outcome> {
  try {
    return { summary: (await carrierOf(tunnel, vault, { insist: true })).summary };
  } catch (error) {
    if (!(error instanceof UnknownHostError)) throw error;
    return { ...failure(error.problem), suggestion: { kind: 'host-key', ...error.key } };
  }
}

/** Asks anew, since a token that is held says nothing of the settings as they are now. */
export async function checkToken(login: OAuthLogin | IamLogin, reach: Reach, vault: Vault): Promise<Outcome> {
  const { expiresAtMs } = await bearerFor(login, reach, vault, { fresh: true });
  const life = `good for ${formatDuration(Math.round((expiresAtMs - Date.now()) / 1000) * 1000)}`;
  if (login.mechanism === 'AWS_MSK_IAM')
    return { summary: `Signed for ${regionOf(login, reach.bootstrap)}, ${life}` };
  const warning = { message: 'The client secret is sent unencrypted.', remedy: 'Use https://.' };
  return {
    summary: `From ${new URL(login.tokenUrl).host}, ${life}`,
    findings: isPlainToElsewhere(login.tokenUrl) ? [flawed('Encryption', 'warning', warning)] : [],
  };
}
