import forge from 'node-forge';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { QUICK_START_FLAGS, run } from '../../scripts/kafka/java.ts';
import { ensureJava } from '../../scripts/setup/java.ts';
import { DAY_MS } from '../../shared/time.ts';

/** Paths of a certificate authority: its PEM certificate, and trust stores that hold it. */
export interface Authority {
  cert: string;
  pkcs12: string;
  jks: string;
}

/** Paths of a key with its certificate: PEM files, and key stores that hold the key and its chain. */
export interface Identity extends Authority {
  /** PKCS#8, in clear. */
  key: string;
  /** PKCS#8, under the stores' password. */
  encryptedKey: string;
  /** The clear key and the chain in one file, as `ssl.keystore.type=PEM` wants them. */
  pem: string;
}

export interface Certificates {
  /** Of every store, and of every key in one. */
  password: string;
  ca: Authority;
  /** Signed nothing that a broker uses. */
  otherCa: Authority;
  /** Valid for `localhost` only, so that dialling 127.0.0.1 is a host-name mismatch. */
  server: Identity;
  client: Identity;
}

export const CLIENT_PRINCIPAL = 'User:CN=test-client';
const PASSWORD = 'store-secret';

interface Issued {
  key: forge.pki.rsa.PrivateKey;
  cert: forge.pki.Certificate;
}

function issue(commonName: string, extensions: object[], issuer?: Issued): Issued {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = forge.pki.privateKeyFromPem(privateKey.export({ type: 'pkcs1', format: 'pem' }) as string);
  const cert = forge.pki.createCertificate();
  cert.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
  cert.serialNumber = `01${randomBytes(8).toString('hex')}`;
  cert.validity.notBefore = new Date(Date.now() - DAY_MS);
  cert.validity.notAfter = new Date(Date.now() + 365 * DAY_MS);
  cert.setSubject([{ name: 'commonName', value: commonName }]);
  cert.setIssuer((issuer?.cert ?? cert).subject.attributes);
  cert.setExtensions(extensions);
  cert.sign(issuer?.key ?? key, forge.md.sha256.create());
  return { key, cert };
}

const issueAuthority = (name: string) =>
  issue(name, [
    { name: 'basicConstraints', cA: true, critical: true },
    { name: 'keyUsage', keyCertSign: true, critical: true },
  ]);

/** Runs keytool through `java`, the one program whose path is known. */
async function keytool(...args: string[]) {
  const main = 'sun.security.tools.keytool.Main';
  await run(await ensureJava(), [...QUICK_START_FLAGS, main, '-noprompt', ...args]);
}

/** The PEM files exist on return. The stores take a JVM each, and exist once `storesWritten` resolves. */
export function makeCertificates(dir: string): {
  certificates: Certificates;
  storesWritten: Promise<unknown>;
} {
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  const jobs: Promise<void>[] = [];

  const write = (name: string, content: string | Buffer) => {
    writeFileSync(join(dir, name), content);
    return join(dir, name);
  };
  const certificatePem = ({ cert }: Issued) => forge.pki.certificateToPem(cert).replaceAll('\r', '');
  const stores = (name: string, ...args: string[]) => {
    const paths = { pkcs12: join(dir, `${name}.p12`), jks: join(dir, `${name}.jks`) };
    for (const [type, path] of Object.entries(paths))
      jobs.push(keytool(...args, '-keystore', path, '-storetype', type, '-storepass', PASSWORD));
    return paths;
  };
  const authority = (name: string, issued: Issued): Authority => {
    const cert = write(`${name}.crt`, certificatePem(issued));
    return { cert, ...stores(name, '-importcert', '-alias', name, '-file', cert) };
  };

  const ca = issueAuthority('Headwater test CA');
  const identity = (name: string, issued: Issued): Identity => {
    const keyInfo = forge.pki.wrapRsaPrivateKey(forge.pki.privateKeyToAsn1(issued.key));
    const keyPem = forge.pki.privateKeyInfoToPem(keyInfo).replaceAll('\r', '');
    const encrypted = forge.pki.encryptPrivateKeyInfo(keyInfo, PASSWORD, { algorithm: 'aes256' });
    // keytool cannot import a PEM key, so it copies from this store into ones of its own making.
    const options = { algorithm: '3des', friendlyName: name } as const;
    const pkcs12 = forge.pkcs12.toPkcs12Asn1(issued.key, [issued.cert, ca.cert], PASSWORD, options);
    const source = write(`${name}-3des.p12`, Buffer.from(forge.asn1.toDer(pkcs12).getBytes(), 'binary'));
    return {
      cert: write(`${name}.crt`, certificatePem(issued)),
      key: write(`${name}.key`, keyPem),
      encryptedKey: write(`${name}-encrypted.key`, forge.pki.encryptedPrivateKeyToPem(encrypted)),
      pem: write(`${name}.pem`, keyPem + certificatePem(issued) + certificatePem(ca)),
      ...stores(name, '-importkeystore', '-srckeystore', source, '-srcstorepass', PASSWORD),
    };
  };

  const dnsName = { name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] };
  const certificates = {
    password: PASSWORD,
    ca: authority('ca', ca),
    otherCa: authority('other-ca', issueAuthority('Unrelated CA')),
    server: identity('server', issue('test-broker', [dnsName], ca)),
    client: identity('client', issue('test-client', [{ name: 'extKeyUsage', clientAuth: true }], ca)),
  };
  return { certificates, storesWritten: Promise.all(jobs) };
}
