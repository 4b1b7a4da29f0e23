import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import { decodeText, readUserFile } from '../user-files.ts';

/** Certificates or keys in any format. The name begins a sentence about them. */
export interface Material {
  name: string;
  bytes: Buffer;
}

export interface Contents {
  certificates: X509Certificate[];
  keys: KeyObject[];
}

export interface Passwords {
  store: string | null;
  key: string | null;
  /** A truststore may be a keystore too, whose keys are of no interest and may have other passwords. */
  skipKeys?: boolean;
}

const PEM_BLOCK = /-----BEGIN ([A-Z\d ]+)-----(.*?)-----END \1-----/gs;
const PEM_HEADER = /(?:Proc-Type|DEK-Info): ?\S+/g;

/** librdkafka also takes a folder of CA certificates. */
export function readMaterialFile(path: string, what: string): Material {
  let names: string[];
  try {
    names = readdirSync(path).filter((name) => /\.(pem|crt|cer|\d)$/i.test(name));
  } catch {
    return { name: path, bytes: readUserFile(path, what) };
  }
  const files = names
    .map((name) => join(path, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  return {
    name: path,
    bytes: Buffer.from(files.map((file) => decodeText(readUserFile(file, what))).join('\n')),
  };
}

function wrongPassword(name: string, of: 'store' | 'key', given: string | null): never {
  const subject = of === 'key' ? `${name} has a key that` : name;
  fail(
    `${of}-password`,
    given ? `${subject} does not open with the ${of} password given.` : `${subject} needs a password.`,
    of === 'key'
      ? 'Check the key password (ssl.key.password).'
      : 'Check its password (ssl.keystore.password or ssl.truststore.password).',
  );
}

/** A PEM block in a properties file has lost its line breaks, or has them as `\n`. */
function readPem(name: string, text: string, passwords: Passwords): Contents {
  const contents: Contents = { certificates: [], keys: [] };
  for (const [, label = '', written = ''] of text.replace(/\\[rn]/g, '\n').matchAll(PEM_BLOCK)) {
    const base64 = written.replace(PEM_HEADER, '').replace(/[^A-Za-z\d+/=]/g, '');
    if (label.endsWith('CERTIFICATE'))
      contents.certificates.push(new X509Certificate(Buffer.from(base64, 'base64')));
    if (!label.endsWith('PRIVATE KEY') || passwords.skipKeys) continue;
    const headers = written.match(PEM_HEADER)?.concat('') ?? [];
    const lines = [
      `-----BEGIN ${label}-----`,
      ...headers,
      ...(base64.match(/.{1,64}/g) ?? []),
      `-----END ${label}-----\n`,
    ];
    const passphrase = passwords.key ?? passwords.store;
    try {
      contents.keys.push(createPrivateKey({ key: lines.join('\n'), passphrase: passphrase ?? '' }));
    } catch (error) {
      if (label.startsWith('ENCRYPTED') || headers.length > 0) wrongPassword(name, 'key', passphrase);
      throw error;
    }
  }
  return contents;
}

async function readJks({ name, bytes }: Material, passwords: Passwords): Promise<Contents> {
  const { default: jks } = await import('jks-js');
  const contents: Contents = { certificates: [], keys: [] };
  let entries;
  try {
    // As in Java, no password means no integrity check.
    entries = jks.parseJks(bytes, passwords.store ?? '');
  } catch (error) {
    if (/password/i.test((error as Error).message)) wrongPassword(name, 'store', passwords.store);
    throw error;
  }
  for (const entry of entries) {
    const chain = 'chain' in entry ? entry.chain : [entry.cert];
    contents.certificates.push(...chain.map(({ value }) => new X509Certificate(value)));
    if (!('chain' in entry) || passwords.skipKeys) continue;
    const password = passwords.key ?? passwords.store;
    try {
      contents.keys.push(createPrivateKey(jks.decrypt(entry.protectedPrivateKey, password ?? '')));
    } catch (error) {
      if (/Cannot recover key/.test((error as Error).message)) wrongPassword(name, 'key', password);
      throw error;
    }
  }
  return contents;
}

/** Not by Node's own `pfx`, which reads neither a store without a key nor the RC2 of Java 8. */
async function readPkcs12({ name, bytes }: Material, passwords: Passwords): Promise<Contents> {
  const { default: forge } = await import('node-forge');
  const { asn1, pki, pkcs12 } = forge;
  const toDer = (value: Parameters<typeof asn1.toDer>[0]) =>
    Buffer.from(asn1.toDer(value).getBytes(), 'latin1');
  const password = passwords.store ?? passwords.key;
  let store;
  try {
    store = pkcs12.pkcs12FromAsn1(asn1.fromDer(bytes.toString('latin1')), password ?? '');
  } catch (error) {
    if (/MAC could not be verified|decrypt/.test((error as Error).message))
      wrongPassword(name, 'store', password);
    throw error;
  }
  const contents: Contents = { certificates: [], keys: [] };
  // node-forge models only RSA, and leaves any other key or certificate as ASN.1.
  for (const bag of store.safeContents.flatMap(({ safeBags }) => safeBags)) {
    if (bag.type === pki.oids.certBag) {
      contents.certificates.push(
        new X509Certificate(toDer(bag.cert ? pki.certificateToAsn1(bag.cert) : bag.asn1)),
      );
    } else {
      const key = toDer(bag.key ? pki.wrapRsaPrivateKey(pki.privateKeyToAsn1(bag.key)) : bag.asn1);
      contents.keys.push(createPrivateKey({ key, format: 'der', type: 'pkcs8' }));
    }
  }
  return contents;
}

/** The bytes tell the format: since Java 9, keytool writes PKCS12 also into a file named .jks. */
export async function openMaterial(material: Material, passwords: Passwords): Promise<Contents> {
  const { name, bytes } = material;
  const head = bytes.toString('hex', 0, 8);
  try {
    if (head.startsWith('feedfeed')) return await readJks(material, passwords);
    // A sequence that begins with the version number 3.
    if (/^30(80|81..|82....|83......)020103/.test(head)) return await readPkcs12(material, passwords);
    if (/^3082....30/.test(head)) return { certificates: [new X509Certificate(bytes)], keys: [] };
    const text = decodeText(bytes);
    if (text.match(PEM_BLOCK)) return readPem(name, text, passwords);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
  }
  fail(
    'bad-certificate',
    `${name} is damaged, or is not PEM, DER, JKS or PKCS12.`,
    'Get the file again, or convert it: keytool -importkeystore -deststoretype PKCS12',
  );
}
