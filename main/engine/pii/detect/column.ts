import type { PiiKind } from '../../../../shared/metadata/pii.ts';

/** How a string holds values of its own. */
export type Wrapping = 'JSON' | 'base64' | 'label';

/** All that the sample holds at one place. It never leaves the scan's thread. */
export interface Column {
  /** The field that a finding is put on. */
  field: string;
  /** Where the values are, if they are not the field's own. */
  within: 'keys' | { wrapping: Wrapping; path: string } | null;
  /** The words of its name, in lower case and without accents, such as `billing first name`. */
  name: string;
  /** Likewise, of the object that holds it, and of that object's other members. */
  parent: string;
  siblings: string[];
  /** Distinct, trimmed, and without blanks and placeholders. Numbers are their digits. */
  values: string[];
}

/** `reason` is made of counts and fixed words alone. */
export interface Hit {
  kind: PiiKind;
  confidence: number;
  reason: string;
}

export const wordsOf = (name: string): string =>
  name
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, ' ')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/**
 * A test for any of these terms as whole words, or their plurals. In a term, `_` is a space that may be missing, and
 * `*` the rest of a word. Chinese, Japanese and Korean have no spaces to look for.
 */
export function anyOf(list: string): RegExp {
  const terms = list.trim().split(/\s+/);
  const { spaced = [], unspaced = [] } = Object.groupBy(terms, (term) =>
    /[\u3040-\ud7af]/.test(term) ? 'unspaced' : 'spaced',
  );
  const words = spaced.map((term) => term.replaceAll('_', ' ?').replaceAll('*', '[^ ]{0,30}')).join('|');
  return new RegExp([`(?:^| )(?:${words})(?:e?s)?(?= |$)`, ...unspaced].join('|'));
}

/** The same, for the end of a name: what a name ends in is what it holds. */
export const endingIn = (list: string): RegExp => new RegExp(`(?:${anyOf(list).source})(?: \\d+)?$`);

/** A name that ends like this holds a fact about the thing that it names. */
export const ABOUT_IT = endingIn(`
  count cnt total type kind status state verified valid confirmed enabled required present flag length len size
  hash hashed digest sha md fingerprint checksum masked redacted encrypted enc format template policy provider
  domain country carrier brand model source method mode version at ts timestamp expiry expires expiration ttl
  changed updated created attempt strength score label prefix suffix last_4 last_four uuid guid path file url uri
  arn ref scope algorithm alg system category error message hint opt_in consent`);

/** Numbers that systems hand out, which may take any form. */
export const SERIAL = anyOf(`
  order invoice tracking shipment parcel sku part article item product serial batch lot ticket ref reference trace
  span request transaction txn event session correlation seq sequence offset imei* iccid ean gtin upc isbn issn barcode
  loyalty gift voucher coupon version build amount price total count time timestamp ts epoch ndc routing`);

export const isUuid = (value: string): boolean => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);

export const HASH =
  /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{56,128}|[\w+/-]{43}=|[\w+/-]{86}==)$|^(?:\$(?:2[aby]|argon2|scrypt|pbkdf2|[156]\$)|\{\w+\}|(?:sha|md5|pbkdf2|hmac)[\w-]*[:$])/i;
export const isHash = (value: string): boolean => HASH.test(value);

export const MASKED = /[*•●]{3}|x{4}|x{3}-|#{3}|redacted/i;
export const isMasked = (value: string): boolean => MASKED.test(value);

export const PLACEHOLDER =
  /^(?:|null|nil|none|undefined|unknown|anonymous|n\/?a|true|false|yes|no|-+|\?+|[*•●#x]+|[[<(]?(?:redacted|masked|hidden|removed|filtered|deleted)[\]>)]?|\$?\{{1,2}[\w. :-]{0,60}\}{1,2})$/i;
export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

export const shareOf = <T>(values: T[], test: (value: T) => boolean): number =>
  values.length === 0 ? 0 : values.filter(test).length / values.length;

export const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** As in "12 of 15 distinct values". */
export const outOf = (hits: number, { values }: Column): string =>
  `${hits} of ${values.length} distinct ${values.length === 1 ? 'value' : 'values'}`;

/** More examples give more confidence, up to `most`. */
export const growing = (most: number, examples: number): number =>
  Math.round((most - 0.25 / Math.sqrt(examples)) * 100) / 100;
