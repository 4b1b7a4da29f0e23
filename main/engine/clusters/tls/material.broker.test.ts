import { createPrivateKey, X509Certificate } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { run } from '../../../../scripts/kafka/java.ts';
import { ensureJava } from '../../../../scripts/setup/java.ts';
import { testBroker } from '../../../../tests/support/broker.ts';
import { file, openssl, runTest, testDraft, typed } from '../../../../tests/support/connection-test.ts';
import { openLaptop } from '../../../../tests/support/laptop.ts';
import { filesHolding, scratchDir } from '../../../../tests/support/scratch.ts';
import { openMaterial } from './material.ts';

vi.stubEnv('HEADWATER_KEYCHAIN', 'off');

const broker = testBroker();
const { ca, client, password } = broker.certificates;
const text = (path: string) => readFileSync(path, 'utf8').trim();
const continued = (path: string) => text(path).replace(/\r?\n/g, ' \\\n  ');
const escaped = (path: string) => text(path).replace(/\r?\n/g, '\\n');
const stores = (trust: string, key: string) =>
  `ssl.truststore.location=${trust}\nssl.truststore.password=${password}\nssl.keystore.location=${key}\nssl.keystore.password=${password}`;
const pems = (key: string) =>
  `ssl.ca.location=${ca.cert}\nssl.certificate.location=${client.cert}\nssl.key.location=${key}\nssl.key.password=${password}`;

const CONFIGS: Record<string, (dir: string) => string | Promise<string>> = {
  'JKS stores': () => stores(ca.jks, client.jks),
  'PKCS12 stores from keytool': () => stores(ca.pkcs12, client.pkcs12),
  'PKCS12 named .jks, by a relative path': (dir) => {
    copyFileSync(client.pkcs12, join(dir, 'client.jks'));
    return `ssl.keystore.type=JKS\n${stores(ca.jks, 'client.jks')}`;
  },
  'a JKS truststore with no password': () =>
    stores(ca.jks, client.jks).replace(/ssl.truststore.password.*/, ''),
  'PKCS12 from OpenSSL': (dir) => {
    openssl(
      dir,
      `pkcs12 -export -in ${client.cert} -inkey ${client.key} -out new.p12 -passout pass:${password}`,
    );
    return stores(ca.cert, 'new.p12');
  },
  'PKCS12 under a password that is not ASCII': (dir) => {
    openssl(
      dir,
      `pkcs12 -export -in ${client.cert} -inkey ${client.key} -out new.p12 -passout pass:pässwörd`,
    );
    return `${stores(ca.cert, 'new.p12')}\nssl.keystore.password=pässwörd`;
  },
  'stores in base64, as Kubernetes holds them': (dir) => {
    writeFileSync(join(dir, 'trust'), readFileSync(ca.jks, 'base64'));
    writeFileSync(join(dir, 'key'), `${readFileSync(client.pkcs12, 'base64')}\n`);
    return stores('trust', 'key');
  },
  'a PKCS7 chain in DER, and a PKCS8 key in DER': (dir) => {
    openssl(dir, `crl2pkcs7 -nocrl -certfile ${ca.cert} -outform DER -out ca.p7b`);
    openssl(dir, `pkcs8 -topk8 -nocrypt -in ${client.key} -outform DER -out key.der`);
    return pems('key.der').replace(ca.cert, 'ca.p7b');
  },
  'a PKCS7 chain in PEM, and a PKCS1 key in DER': (dir) => {
    openssl(dir, `crl2pkcs7 -nocrl -certfile ${ca.cert} -out ca.p7b`);
    writeFileSync(
      join(dir, 'key.der'),
      createPrivateKey(text(client.key)).export({ type: 'pkcs1', format: 'der' }),
    );
    return pems('key.der').replace(ca.cert, 'ca.p7b');
  },
  'PKCS12 with RC2, as Java 8 wrote it': async (dir) => {
    const from = ['-srckeystore', client.jks, '-srcstorepass', password];
    const to = ['-destkeystore', join(dir, 'old.p12'), '-deststorepass', password];
    await run(await ensureJava(), [
      '-Dkeystore.pkcs12.legacy',
      'sun.security.tools.keytool.Main',
      '-importkeystore',
      ...from,
      ...to,
    ]);
    return stores(ca.cert, 'old.p12');
  },
  'one PEM file as the keystore': () =>
    `ssl.truststore.location=${ca.cert}\nssl.keystore.location=${client.pem}`,
  'PEM files with an encrypted PKCS8 key': () => pems(client.encryptedKey),
  'PEM files with a traditional encrypted key': (dir) => {
    const options = { type: 'pkcs1', format: 'pem', cipher: 'aes-128-cbc', passphrase: password } as const;
    writeFileSync(join(dir, 'old.key'), createPrivateKey(text(client.key)).export(options));
    return pems('old.key');
  },
  'a DER CA, and a key saved by Notepad': (dir) => {
    writeFileSync(join(dir, 'ca.cer'), new X509Certificate(text(ca.cert)).raw);
    writeFileSync(join(dir, 'notepad.key'), `\uFEFF${text(client.key).replaceAll('\n', '\r\n')}`, 'utf16le');
    return pems('notepad.key').replace(ca.cert, 'ca.cer');
  },
  'a folder of CAs': (dir) => {
    mkdirSync(join(dir, 'cas'));
    copyFileSync(ca.cert, join(dir, 'cas', 'ca.pem'));
    return pems(client.key).replace(ca.cert, 'cas');
  },
  "Java's inline PEM": () =>
    `ssl.truststore.certificates=${continued(ca.cert)}\nssl.keystore.certificate.chain=${continued(client.cert)}\nssl.keystore.key=${continued(client.encryptedKey)}\nssl.key.password=${password}`,
  "librdkafka's inline PEM": () =>
    `ssl.ca.pem=${escaped(ca.cert)}\nssl.certificate.pem=${text(client.cert)}\nssl.key.pem=${escaped(client.key)}`,
};

const configOf = (lines: string) =>
  `bootstrap.servers=${broker.mutualTls}\nsecurity.protocol=SSL\n${lines}\n`;

async function connectWith(from: { path: string } | { text: string }) {
  const laptop = openLaptop();
  const { bootstrap, security, warnings, ignored } = await laptop.call('clusters.import', from);
  expect([warnings, ignored]).toEqual([[], []]);
  await laptop.call('clusters.add', { name: 'a', bootstrap, security });
  const { verdict, advice } = await runTest({}, laptop);
  expect(verdict, advice).toBe('passed');
  for (const secret of [
    password,
    text(client.key).split('\n')[5]!,
    text(client.encryptedKey).split(/\r?\n/)[5]!,
  ])
    expect(filesHolding(laptop.dataDir, secret)).toEqual([]);
}

test.each(Object.entries(CONFIGS))('mutual TLS works with %s', async (_, lines) => {
  const dir = scratchDir();
  writeFileSync(join(dir, 'client.properties'), configOf(await lines(dir)));
  await connectWith({ path: join(dir, 'client.properties') });
});

test.each(['JKS stores', "Java's inline PEM", "librdkafka's inline PEM"])('%s may be pasted', async (name) =>
  connectWith({ text: configOf(await CONFIGS[name]!('')) }),
);

test('an elliptic-curve key is read from PKCS12', async () => {
  const dir = scratchDir();
  openssl(
    dir,
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ec -keyout ec.key -out ec.crt',
  );
  openssl(dir, 'pkcs12 -export -in ec.crt -inkey ec.key -out ec.p12 -passout pass:');
  const bytes = readFileSync(join(dir, 'ec.p12'));
  const { certificates, keys } = await openMaterial({ name: 'ec.p12', bytes }, { store: null, key: null });
  expect(certificates[0]?.fingerprint256).toBe(new X509Certificate(text(join(dir, 'ec.crt'))).fingerprint256);
  expect(certificates[0]?.checkPrivateKey(keys[0]!)).toBe(true);
});

test.each([
  [
    { certificate: file(client.pkcs12), storePassword: typed('hunter2') },
    /does not open with the store password/,
  ],
  [{ certificate: file(client.pkcs12) }, /needs a password/],
  [
    { certificate: file(client.jks), storePassword: typed(password), keyPassword: typed('hunter2') },
    /key password given/,
  ],
  [{ certificate: file(client.cert), key: file(client.encryptedKey) }, /has a key that needs a password/],
  [{ certificate: file(client.cert) }, /holds no private key/],
  [{ certificate: file(ca.cert), key: file(client.key) }, /no certificate that belongs to the client key/],
  [{ ca: file(client.key) }, /holds no certificate/],
  [{ ca: typed('hunter2') }, /is not PEM, DER, JKS or PKCS12/],
])('bad material is explained before any connection (%#)', async (tls, cause) => {
  const { verdict, advice } = await testDraft(broker.mutualTls, { tls });
  expect(verdict).toMatch(/^settings: /);
  expect(advice).toMatch(cause);
  expect(advice).not.toContain('hunter2');
});
