import { createHash, type X509Certificate } from 'node:crypto';
import type tls from 'node:tls';
import type { Tls } from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import type { Credentials } from '../../kafka/link.ts';
import { tlsOptions } from '../../kafka/tls-source.ts';
import { nodeTls } from '../../node-network.ts';
import { openMaterial, type Material } from './material.ts';

export interface TlsInputs {
  ca: Material | null;
  certificate: Material | null;
  key: Material | null;
  caPassword: string | null;
  storePassword: string | null;
  keyPassword: string | null;
}

const MAX_CACHED_CONTEXTS = 32;
/** By a digest of the inputs. Opening a store and loading the roots is slow, and each new socket needs them. */
const contexts = new Map<
  string,
  { options: tls.SecureContextOptions; secureContext: tls.SecureContext; own: X509Certificate | undefined }
>();

async function trusted({ ca, caPassword }: TlsInputs): Promise<string[]> {
  if (!ca)
    return [
      ...new Set([...nodeTls().getCACertificates('default'), ...nodeTls().getCACertificates('system')]),
    ];
  const { certificates } = await openMaterial(ca, { store: caPassword, key: null, skipKeys: true });
  if (certificates.length === 0) {
    fail('bad-certificate', `${ca.name} holds no certificate.`, "Give the certificate of the broker's CA.");
  }
  return certificates.map(String);
}

/** A store is in no order and may hold strangers, so the chain is followed up from the key's own certificate. */
async function identity({ certificate, key, storePassword, keyPassword }: TlsInputs) {
  if (!certificate) {
    if (!key) return null;
    fail('bad-certificate', 'There is a client key but no client certificate.', 'Give both, or neither.');
  }
  const passwords = { store: storePassword, key: keyPassword };
  const { certificates, keys } = await openMaterial(certificate, passwords);
  if (key) keys.unshift(...(await openMaterial(key, passwords)).keys);
  if (keys.length === 0) {
    fail(
      'bad-certificate',
      `${(key ?? certificate).name} holds no private key.`,
      'Give the client key as well. A CA certificate or a truststore belongs in the CA setting.',
    );
  }
  for (const privateKey of keys) {
    const own = certificates.find((each) => each.checkPrivateKey(privateKey));
    if (!own) continue;
    const chain = [own];
    for (const link of chain) {
      const issuer = certificates.find((each) => !chain.includes(each) && link.checkIssued(each));
      if (issuer) chain.push(issuer);
    }
    return { own, cert: chain.join('\n'), key: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
  }
  fail(
    'bad-certificate',
    `${certificate.name} holds no certificate that belongs to the client key.`,
    'Give the certificate that was issued for this key.',
  );
}

export async function tlsCredentials(verify: Tls['verify'], inputs: TlsInputs): Promise<Credentials> {
  const parts = Object.values(inputs).map((each: Material | string | null) =>
    typeof each === 'string' ? each : each?.bytes.toString('base64'),
  );
  const digest = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  let context = contexts.get(digest);
  if (!context) {
    const ca = await trusted(inputs);
    const { own, cert, key } = (await identity(inputs)) ?? {};
    // Java trusts whatever a truststore holds, also an intermediate or the broker's own certificate.
    const allowPartialTrustChain = inputs.ca !== null;
    const options = { ca, cert, key, allowPartialTrustChain };
    context = { options, secureContext: nodeTls().createSecureContext(options), own };
    if (contexts.size >= MAX_CACHED_CONTEXTS) contexts.clear();
    contexts.set(digest, context);
  }
  const { options, secureContext, own } = context;
  if (own && own.validToDate.getTime() < Date.now()) {
    fail(
      'certificate-expired',
      `The client certificate expired on ${own.validToDate.toISOString().slice(0, 10)}.`,
      "Ask the cluster's administrator for a new one.",
    );
  }
  const tlsSource = { context: options, verify };
  return { hasClientCertificate: own !== undefined, tls: tlsOptions(tlsSource, secureContext), tlsSource };
}
