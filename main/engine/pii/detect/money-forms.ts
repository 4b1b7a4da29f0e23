import { validateIBAN, ValidationErrorsIBAN } from 'ibantools';
import { luhnChecksumValidate } from 'stdnum/lib/cjs/util/checksum.js';
import { anyOf, digitsOf, endingIn, SERIAL } from './column.ts';
import type { Form } from './form.ts';

/** Each network's first digits and lengths. An IMEI passes Luhn too, but fits none of them. */
export const NETWORKS = [
  /^4(?:\d{12}|\d{15}|\d{18})$/,
  /^(?:5[0-8]|2[2-7]|35|6\d|8[12])\d{14}$/,
  /^3[47]\d{13}$/,
  /^3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?$/,
  /^(?:6[0-7]|35)\d{15,17}$/,
];

function isCard(text: string): boolean {
  const digits = digitsOf(text);
  return NETWORKS.some((network) => network.test(digits)) && luhnChecksumValidate(digits);
}

const CARD_WORD = anyOf(`
  card* *card pan cc cc_n(?:um|umber|o) visa amex *karte karten* kreditkarte* carte tarjeta cartao carta kaart*
  карт* 卡号 カード`);
export const NOT_FOR_PAYING = anyOf('loyalty gift sim member* library bonus reward');

/** Numbers that one system hands out begin alike. Cards come from many banks. */
const shareOneIssuer = (shaped: string[]) =>
  new Set(shaped.map((text) => digitsOf(text).slice(0, 2))).size === 1;

const cardsWritten = (shape: RegExp): Form => ({
  kind: 'card',
  what: "card numbers, with a network's prefix and a right Luhn digit",
  shape,
  isValid: isCard,
  cue: new RegExp(`^(?!.*(?:${NOT_FOR_PAYING.source})).*(?:${CARD_WORD.source})`),
  unannounced: 1,
  rate: 0.6,
  byPlace: true,
  isOther: (name, shaped) =>
    NOT_FOR_PAYING.test(name) ||
    (SERIAL.test(name) && shareOneIssuer(shaped)) ||
    // A lone barcode or id passes too often.
    (shaped.length < 4 &&
      shaped.some((text) => !isCard(text) || text.length === 13 || (text.length > 16 && !/\D/.test(text)))),
  confidence: 0.95,
});

/** Each way of writing has its own rate, so that a few cards in groups are not lost among bare ids. */
export const CARDS: Form[] = [
  cardsWritten(/\d{13,19}/u),
  cardsWritten(/\d{4}([ -])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1(?:\d{4}(?:\1\d{3}$)?|\d{1,3}))/u),
  {
    kind: 'card',
    what: 'as long as the security code of a card',
    shape: /\d{3,4}/u,
    cue: endingIn('cvv cvc card_security_code card_verification_(?:code|value)'),
    notInText: true,
    confidence: 0.75,
  },
];

/** The IBAN's own check is enough, and made-up accounts often fail that of their country. */
const NATIONAL_CHECK = ValidationErrorsIBAN.WrongAccountBankBranchChecksum;

/** A word may follow an IBAN that is written in groups. */
function isIban(text: string): boolean {
  const groups = text.toUpperCase().split(/[ -]/);
  return [groups, groups.slice(0, -1)].some((each) =>
    validateIBAN(each.join('')).errorCodes.every((code) => code === NATIONAL_CHECK),
  );
}

export const IBAN: Form = {
  kind: 'iban',
  what: 'IBANs with right check digits',
  shape:
    /[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?:[ -][A-Z\d]{4}){2,7}(?:[ -][A-Z\d]{1,4})?)|[a-z]{2}\d\d[a-z]{0,4}\d{10,26}/u,
  isValid: isIban,
  cue: anyOf('*iban* account konto* compte cuenta'),
  unannounced: 1,
  // By chance, far fewer than one in 97 have a country's length and layout as well.
  rate: 0.2,
  confidence: 0.98,
};
