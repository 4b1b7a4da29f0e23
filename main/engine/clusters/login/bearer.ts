import type { ClusterSettings, IamLogin, OAuthLogin } from '../../../../shared/contract/clusters.ts';
import { mskRegionOf } from '../../../../shared/connections/platforms.ts';
import { fail } from '../../../../shared/problem.ts';
import type { Bearer } from '../../kafka/bearer.ts';
import type { Vault } from '../secrets/vault.ts';

export type Reach = Pick<ClusterSettings, 'bootstrap' | 'security'>;

export const regionOf = (login: IamLogin, bootstrap: string[]): string =>
  login.region ??
  mskRegionOf(bootstrap.join()) ??
  fail(
    'region-missing',
    "The brokers' names do not tell the AWS region.",
    "Give the cluster's region in the connection's settings (--aws-region).",
  );

/** A token that is good now. Each kind's code is loaded only by a connection that uses it. */
export async function bearerFor(
  login: OAuthLogin | IamLogin,
  { bootstrap, security }: Reach,
  vault: Vault,
  { fresh = false } = {},
): Promise<Bearer> {
  if (login.mechanism === 'OAUTHBEARER') {
    const { oauthToken } = await import('./oauth.ts');
    const { value, expiresAtMs } = await oauthToken(login, security, vault, fresh);
    return { issuer: 'oauth', token: value, extensions: login.extensions, expiresAtMs };
  }
  const region = regionOf(login, bootstrap);
  const [{ awsKeys }, { mskToken }] = await Promise.all([import('./aws.ts'), import('./msk-token.ts')]);
  const { value } = await awsKeys(login, region, vault, fresh);
  return { issuer: 'aws', ...mskToken(value, region, Date.now()) };
}
