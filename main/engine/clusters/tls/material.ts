import type Forge from 'node-forge';
import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import { decodeText, readUserFile } from '../user-files.ts';
import { checkRounds, macRoundsOf, partsOf, roundsIn, tooManyRounds } from './rounds.ts';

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

const PEM_BLOCK = /-----BEGIN ([A-Z\d ]+)-----((?:(?!-----).)*)-----END \1-----/gs;
const PEM_HEADER = /(?:Proc-Type|DEK-Info): ?\S+/g;
/** Several times the largest RSA key. jks-js takes the square of a key's size in time. */
const MAX_JKS_KEY_BYTES = 64 * 1024;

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

const loadForge = async () => (await import('node-forge')).default;
const derOf = ({ asn1 }: typeof Forge, node: Forge.asn1.Asn1) =>
  Buffer.from(asn1.toDer(node).getBytes(), 'latin1');

/** A .p7b, as Windows exports a chain. node-forge's own reader would refuse all but RSA. */
async function readPkcs7(bytes: Buffer): Promise<X509Certificate[]> {
  const forge = await loadForge();
  const [signedData] = partsOf(partsOf(forge.asn1.fromDer(bytes.toString('latin1')))[1]);
  const certificates = partsOf(signedData).find(
    ({ tagClass }) => tagClass === forge.asn1.Class.CONTEXT_SPECIFIC,
  );
  return partsOf(certificates).map((each) => new X509Certificate(derOf(forge, each)));
}

/** A PEM block in a properties file has lost its line breaks, or has them as `\n`. */
async function readPem(name: string, text: string, passwords: Passwords): Promise<Contents> {
  const contents: Contents = { certificates: [], keys: [] };
  const rounds: number[] = [];
  for (const [, label = '', written = ''] of text.replace(/\\[rn]/g, '\n').matchAll(PEM_BLOCK)) {
    const base64 = written.replace(PEM_HEADER, '').replace(/[^A-Za-z\d+/=]/g, '');
    if (label.endsWith('CERTIFICATE'))
      contents.certificates.push(new X509Certificate(Buffer.from(base64, 'base64')));
    if (label === 'PKCS7') contents.certificates.push(...(await readPkcs7(Buffer.from(base64, 'base64'))));
    if (!label.endsWith('PRIVATE KEY') || passwords.skipKeys) continue;
    if (label.startsWith('ENCRYPTED')) {
      const { asn1 } = await loadForge();
      rounds.push(...roundsIn(asn1, asn1.fromDer(Buffer.from(base64, 'base64').toString('latin1'))));
      checkRounds(name, rounds);
    }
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
    if (entry.protectedPrivateKey.length > MAX_JKS_KEY_BYTES) throw new Error('No key is so large.');
    const password = passwords.key ?? passwords.store;
    try {
      contents.keys.push(createPrivateKey(jks.decrypt(entry.protectedPrivateKey, password ?? '')));
    } catch (error) {
      if (/Cannot recover key/.test((error as Error).message)) wrongPassword(name, 'key', password);
      if (/wrong with algorithm/.test((error as Error).message))
        fail(
          'bad-certificate',
          `${name} has a key of a kind that is not read from JKS, such as Ed25519.`,
          'Convert it: keytool -importkeystore -deststoretype PKCS12',
        );
      throw error;
    }
  }
  return contents;
}

/** AES takes a password as UTF-8, but node-forge hands it the UTF-16 that suits the MAC and the older ciphers. */
function unlockPkcs12({ asn1, pkcs12, util }: typeof Forge, { name, bytes }: Material, password: string) {
  const pfx = asn1.fromDer(bytes.toString('latin1'));
  checkRounds(name, [macRoundsOf(pfx), ...roundsIn(asn1, pfx)]);
  try {
    return pkcs12.pkcs12FromAsn1(pfx, password);
  } catch (error) {
    const utf8 = util.encodeUtf8(password);
    if (utf8 === password || /MAC could not be verified/.test((error as Error).message)) throw error;
    // The MAC has just been verified, and is left out of the second try.
    return pkcs12.pkcs12FromAsn1({ ...pfx, value: partsOf(pfx).slice(0, 2) }, utf8);
  }
}

/** Not by Node's own `pfx`, which reads neither a store without a key nor the RC2 of Java 8. */
async function readPkcs12({ name, bytes }: Material, passwords: Passwords): Promise<Contents> {
  const forge = await loadForge();
  const { pki } = forge;
  const password = passwords.store ?? passwords.key;
  let store;
  try {
    store = unlockPkcs12(forge, { name, bytes }, password ?? '');
  } catch (error) {
    // A key within an encrypted part shows its count only now.
    if (/iteration count is greater/.test((error as Error).message)) tooManyRounds(name);
    if (/MAC could not be verified|decrypt/.test((error as Error).message))
      wrongPassword(name, 'store', password);
    throw error;
  }
  const contents: Contents = { certificates: [], keys: [] };
  // node-forge models only RSA, and leaves any other key or certificate as ASN.1.
  for (const bag of store.safeContents.flatMap(({ safeBags }) => safeBags)) {
    if (bag.type === pki.oids.certBag) {
      contents.certificates.push(
        new X509Certificate(derOf(forge, bag.cert ? pki.certificateToAsn1(bag.cert) : bag.asn1)),
      );
    } else {
      const key = derOf(forge, bag.key ? pki.wrapRsaPrivateKey(pki.privateKeyToAsn1(bag.key)) : bag.asn1);
      contents.keys.push(createPrivateKey({ key, format: 'der', type: 'pkcs8' }));
    }
  }
  return contents;
}

/** The bytes tell the format: since Java 9, keytool writes PKCS12 also into a file named .jks. */
export async function openMaterial(material: Material, passwords: Passwords): Promise<Contents> {
  const { name, bytes } = material;
  const head = bytes.toString('hex', 0, 16);
  if (head.startsWith('cececece'))
    fail(
      'bad-certificate',
      `${name} is a JCEKS store, which Headwater does not read.`,
      'Convert it: keytool -importkeystore -srcstoretype JCEKS -deststoretype PKCS12',
    );
  try {
    if (head.startsWith('feedfeed')) return await readJks(material, passwords);
    // A sequence that begins with the version number 3.
    if (/^30(80|81..|82....|83......)020103/.test(head)) return await readPkcs12(material, passwords);
    if (/^3082....30/.test(head)) return { certificates: [new X509Certificate(bytes)], keys: [] };
    // A sequence that begins with the identifier of signed data.
    if (/^30(80|82....|83......)06092a864886f70d010702/.test(head))
      return { certificates: await readPkcs7(bytes), keys: [] };
    // A sequence that begins with version 0, and then an algorithm (PKCS8) or a modulus (PKCS1).
    const [, afterVersion] = /^30(?:[0-7].|81..|82....)020100(..)/.exec(head) ?? [];
    if (afterVersion) {
      const type = afterVersion === '30' ? 'pkcs8' : 'pkcs1';
      return { certificates: [], keys: [createPrivateKey({ key: bytes, format: 'der', type })] };
    }
    const text = decodeText(bytes);
    if (text.match(PEM_BLOCK)) return await readPem(name, text, passwords);
    // As a Kubernetes secret or an environment variable holds any of these.
    if (/^[A-Za-z\d+/=\s]+$/.test(text))
      return await openMaterial({ name, bytes: Buffer.from(text, 'base64') }, passwords);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
  }
  fail(
    'bad-certificate',
    `${name} is damaged, or is not PEM, DER, JKS or PKCS12.`,
    'Get the file again, or convert it: keytool -importkeystore -deststoretype PKCS12',
  );
}
