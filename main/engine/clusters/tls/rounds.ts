// A file says how often its password is hashed, and nothing can interrupt the hashing.
import type Forge from 'node-forge';
import { fail } from '../../../../shared/problem.ts';

type Node = Forge.asn1.Asn1;

/** node-forge's own limit. */
const MAX_ROUNDS = 1_000_000;
const MAX_ROUNDS_IN_ALL = 5_000_000;
const MAX_DEPTH = 30;
/** The schemes of PKCS5 and PKCS12, whose parameters are a salt and a count. */
const COUNTED = /^1\.2\.840\.113549\.1\.(5|12\.1)\.\d+$/;
const SCRYPT = '1.3.6.1.4.1.11591.4.11';

export const partsOf = (node: Node | undefined): Node[] => (Array.isArray(node?.value) ? node.value : []);
const bytesIn = ({ value }: Node): string => (Array.isArray(value) ? value.map(bytesIn).join('') : value);

function countOf(node: Node | undefined): number {
  const digits = Buffer.from(node ? bytesIn(node) : '', 'latin1').toString('hex');
  return parseInt(digits, 16) || 0;
}

/** Of a PKCS12 store's integrity check. */
export const macRoundsOf = (store: Node): number => countOf(partsOf(partsOf(store)[2])[2]);

/** Of each encrypted part, also of those within a string of bytes. */
export function roundsIn(asn1: typeof Forge.asn1, node: Node, depth = 0): number[] {
  if (depth > MAX_DEPTH) throw new Error('It is nested too deep.');
  if (node.tagClass === asn1.Class.UNIVERSAL && node.type === asn1.Type.OCTETSTRING) {
    let inner;
    try {
      inner = asn1.fromDer(bytesIn(node));
    } catch {
      return [];
    }
    return roundsIn(asn1, inner, depth + 1);
  }
  const parts = partsOf(node);
  const scheme = parts[0]?.type === asn1.Type.OID ? asn1.derToOid(bytesIn(parts[0])) : '';
  const [, count, blockSize, lanes] = partsOf(parts[1]);
  if (scheme === SCRYPT) return [countOf(count) * countOf(blockSize) * countOf(lanes)];
  if (COUNTED.test(scheme) && count?.type === asn1.Type.INTEGER) return [countOf(count)];
  return parts.flatMap((part) => roundsIn(asn1, part, depth + 1));
}

export function tooManyRounds(name: string): never {
  fail(
    'bad-certificate',
    `${name} asks for more than a million rounds of hashing for one password, or 5 million in all.`,
    'It may be damaged. If not, export it again with fewer: openssl takes -iter 100000.',
  );
}

export function checkRounds(name: string, rounds: number[]): void {
  let all = 0;
  for (const each of rounds)
    if (!(each <= MAX_ROUNDS) || (all += each) > MAX_ROUNDS_IN_ALL) tooManyRounds(name);
}
