import type { Security } from '../contract/clusters.ts';

export type RegistrySecurity = Pick<
  Security,
  'registry' | 'registryBearer' | 'registryOAuth' | 'registryTls'
>;

/** The layers that are the registry's. Those that are unused and were added later stay absent. */
export const registrySecurityOf = ({
  registry,
  registryBearer,
  registryOAuth,
  registryTls,
}: RegistrySecurity): RegistrySecurity => ({
  registry,
  ...(registryBearer && { registryBearer }),
  ...(registryOAuth && { registryOAuth }),
  ...(registryTls && { registryTls }),
});

/** Such as "OAuth as billing, client certificate". */
export function describeRegistryLogin({
  registry,
  registryBearer,
  registryOAuth,
  registryTls,
}: RegistrySecurity) {
  const ways = [
    registry && (registry.username ? `Basic as ${registry.username}` : 'Basic'),
    registryBearer && 'Bearer token',
    registryOAuth && `OAuth as ${registryOAuth.clientId}`,
    registryTls?.certificate && 'client certificate',
  ];
  return ways.filter(Boolean).join(', ') || 'no login';
}
