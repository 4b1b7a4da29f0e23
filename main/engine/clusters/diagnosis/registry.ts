import type { Finding } from '../../../../shared/contract/clusters.ts';
import { plural } from '../../../../shared/format.ts';
import { attempt } from '../../../../shared/problem.ts';
import { describeRegistryLogin } from '../../../../shared/connections/registry-security.ts';
import { RegistryClient } from '../../registry/client.ts';
import { ConfluentApi } from '../../registry/confluent.ts';
import { tidyRegistry, type RegistrySettings } from '../registry-url.ts';
import type { Vault } from '../secrets/vault.ts';
import { flawed, found, isPlainToElsewhere, type Outcome } from './probe.ts';

/** Each address on its own. A fault is only a warning: all but decoding by schema works without the registry. */
export async function checkRegistry(
  given: RegistrySettings,
  vault: Vault,
  signal: AbortSignal,
): Promise<Outcome> {
  const { registryUrl, registryFallbacks = [], security } = tidyRegistry(given);
  const urls = [registryUrl ?? '', ...registryFallbacks];
  const findings: Finding[] = await Promise.all(
    urls.map(async (url) => {
      const client = new RegistryClient({ registryUrl: url, security }, vault);
      const reply = await attempt(() => new ConfluentApi(client, signal).subjects());
      return reply.ok
        ? found(client.host, plural(reply.value.length, 'subject'))
        : flawed(client.host, 'warning', reply.problem);
    }),
  );
  const works = findings.some(({ state }) => state === 'ok');
  const { registry, registryBearer, registryOAuth, registryTls } = security;
  if (
    (registry ?? registryBearer ?? registryOAuth) &&
    [...urls, registryOAuth?.tokenUrl ?? ''].some(isPlainToElsewhere)
  )
    findings.push(
      flawed('Encryption', 'warning', { message: 'The login is sent unencrypted.', remedy: 'Use https://.' }),
    );
  if (registryTls && registryTls.verify !== 'full') {
    const message = 'The certificate is not checked in full, so another server could pose as the registry.';
    findings.push(flawed('Verification', 'warning', { message, remedy: 'Turn the check on.' }));
  }
  return { summary: works ? `Answers, with ${describeRegistryLogin(security)}` : 'Cannot be used', findings };
}
