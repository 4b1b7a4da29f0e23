import type { Tls } from '../../../../shared/contract/clusters.ts';
import type { ConfigReader } from './reader.ts';

async function readVerify(reader: ConfigReader, prefix: string): Promise<Tls['verify']> {
  const key = `${prefix}ssl.endpoint.identification.algorithm`;
  const checksHost =
    (await reader.text(key)) !== '' && (await reader.choice(key, ['https', 'none'])) !== 'none';
  const checksChain = await reader.choice(`${prefix}enable.ssl.certificate.verification`, [
    'true',
    'false',
    't',
    'f',
    '1',
    '0',
  ]);
  if (/^[f0]/.test(checksChain ?? '')) return 'none';
  return checksHost ? 'full' : 'ca-only';
}

/** With a prefix, the settings of another client than Kafka's. */
export async function readTls(reader: ConfigReader, prefix = ''): Promise<Tls> {
  // A store's first bytes tell its type, and more truly than these do.
  reader.properties.get(`${prefix}ssl.truststore.type`, `${prefix}ssl.keystore.type`);
  const systemCa = (await reader.text(`${prefix}ssl.ca.location`)) === 'probe';
  return {
    verify: await readVerify(reader, prefix),
    ca:
      (await reader.secret(`${prefix}ssl.truststore.certificates`, `${prefix}ssl.ca.pem`)) ??
      (await reader.file(`${prefix}ssl.truststore.location`)) ??
      (systemCa ? null : await reader.file(`${prefix}ssl.ca.location`)),
    caPassword: await reader.secret(`${prefix}ssl.truststore.password`),
    certificate:
      (await reader.secret(`${prefix}ssl.keystore.certificate.chain`, `${prefix}ssl.certificate.pem`)) ??
      (await reader.file(`${prefix}ssl.keystore.location`)) ??
      (await reader.file(`${prefix}ssl.certificate.location`)),
    key:
      (await reader.secret(`${prefix}ssl.keystore.key`, `${prefix}ssl.key.pem`)) ??
      (await reader.file(`${prefix}ssl.key.location`)),
    storePassword: await reader.secret(`${prefix}ssl.keystore.password`),
    keyPassword: await reader.secret(`${prefix}ssl.key.password`),
  };
}
