// Key stores, written here byte by byte: a tool would salt them afresh, and the fuzzing would differ in each run.
import { createCipheriv, hash, pbkdf2Sync, X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { openMaterial } from '../../main/engine/clusters/tls/material.ts';
import { hex } from '../formats/decoding.ts';
import type { Parser } from './harness.ts';

const PASSWORD = 'secret';
const SALT = Buffer.alloc(16, 7);
const CERTIFICATE = new X509Certificate(rootCertificates[0]!).raw;
const EC_KEY = Buffer.concat([
  hex('3041020100301306072a8648ce3d020106082a8648ce3d030107042730250201010420'),
  Buffer.alloc(32, 1),
]);
export const ED25519_KEY = Buffer.concat([hex('302e020100300506032b657004220420'), Buffer.alloc(32, 1)]);

const int32 = (value: number) => hex(value.toString(16).padStart(8, '0'));
const sized = (bytes: Buffer) => Buffer.concat([int32(bytes.length), bytes]);

function unsigned(value: number): Buffer {
  const digits = value.toString(16);
  return hex(digits.length % 2 ? `0${digits}` : digits);
}

const tagged =
  (tag: number) =>
  (...parts: Buffer[]) => {
    const body = Buffer.concat(parts);
    const length = unsigned(body.length);
    return Buffer.concat([
      Buffer.of(tag, ...(body.length > 127 ? [0x80 + length.length] : [])),
      length,
      body,
    ]);
  };
const [sequence, octets, explicit] = [tagged(0x30), tagged(0x04), tagged(0xa0)];
const integer = (value: number) =>
  tagged(0x02)(Buffer.alloc(unsigned(value)[0]! > 127 ? 1 : 0), unsigned(value));
const oid = (digits: string) => tagged(0x06)(hex(digits));
const pkcs = (digits: string) => oid(`2a864886f70d01${digits}`);
const data = (content: Buffer) => sequence(pkcs('0701'), explicit(octets(content)));

export const pbkdf2 = (rounds: number) => sequence(pkcs('050c'), sequence(octets(SALT), integer(rounds)));
export const scrypt = (...costs: number[]) =>
  sequence(oid('2b06010401da47040b'), sequence(octets(SALT), ...costs.map(integer)));

/** It opens only with the derivation that it has by default. */
export function encryptedKey(derivation = pbkdf2(2)): Buffer {
  const cipher = createCipheriv('aes-128-cbc', pbkdf2Sync(PASSWORD, SALT, 2, 16, 'sha1'), SALT);
  const aes = sequence(oid('608648016503040102'), octets(SALT));
  return sequence(
    sequence(pkcs('050d'), sequence(derivation, aes)),
    octets(cipher.update(ED25519_KEY), cipher.final()),
  );
}

export const pem = (label: string, bytes: Buffer) =>
  `-----BEGIN ${label}-----\n${bytes.toString('base64')}\n-----END ${label}-----\n`;

/** Without `macRounds` it has no integrity check, so that changed bytes get past it. */
export function pkcs12(keys: Buffer[], macRounds?: number): Buffer {
  const bags = sequence(
    ...keys.map((key) => sequence(pkcs('0c0a0102'), explicit(key))),
    sequence(pkcs('0c0a0103'), explicit(sequence(pkcs('091601'), explicit(octets(CERTIFICATE))))),
  );
  const digest = sequence(sequence(oid('2b0e03021a'), hex('0500')), octets(Buffer.alloc(20)));
  const mac = macRounds ? [sequence(digest, octets(SALT), integer(macRounds))] : [];
  return sequence(integer(3), data(sequence(data(bags))), ...mac);
}

/** Java's own cipher: the key is masked with a chain of digests. */
export function jks(key: Buffer = EC_KEY): Buffer {
  const password = Buffer.from(PASSWORD, 'utf16le').swap16();
  const digest = (bytes: Buffer) => hash('sha1', Buffer.concat([password, bytes]), 'buffer');
  const salt = Buffer.alloc(20, 7);
  let mask: Buffer = salt;
  const masked = key.map((byte, at) => byte ^ (at % 20 === 0 ? (mask = digest(mask)) : mask)[at % 20]!);
  const locked = sequence(
    sequence(oid('2b060104012a02110101'), hex('0500')),
    octets(salt, Buffer.from(masked), digest(key)),
  );
  const entry = (tag: number) => Buffer.concat([int32(tag), hex('0001 61'), Buffer.alloc(8)]);
  const certificate = Buffer.concat([Buffer.from('\0\x05X.509'), sized(CERTIFICATE)]);
  const head = hex('feedfeed 00000002 00000002');
  return Buffer.concat([head, entry(1), sized(locked), int32(1), certificate, entry(2), certificate]);
}

/** With no password for the store, JKS is not checked for integrity either. */
export const openStore = (bytes: Buffer) =>
  openMaterial({ name: 'The file', bytes }, { store: null, key: PASSWORD });

const signedData = sequence(integer(1), hex('3100'), sequence(pkcs('0701')), explicit(CERTIFICATE));

export const KEY_STORE_PARSERS: Record<string, Parser> = {
  'a JKS store': { samples: [jks()], parse: openStore },
  'a PKCS12 store': { samples: [pkcs12([encryptedKey()])], parse: openStore },
  'a PKCS7 chain': { samples: [sequence(pkcs('0702'), explicit(signedData))], parse: openStore },
  'a private key': {
    samples: [ED25519_KEY, pem('PRIVATE KEY', ED25519_KEY), btoa(pem('PRIVATE KEY', ED25519_KEY))],
    parse: openStore,
  },
  'an encrypted private key': {
    samples: [encryptedKey()],
    parse: (bytes) => openStore(Buffer.from(pem('ENCRYPTED PRIVATE KEY', bytes))),
  },
};
