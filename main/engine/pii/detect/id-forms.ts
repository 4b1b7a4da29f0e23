import { stdnum } from 'stdnum';
import { sumOf } from '../../../../shared/lists.ts';
import { anyOf, digitsOf, endingIn, isMasked, SERIAL } from './column.ts';
import type { Form } from './form.ts';

const ANY_ID = `
  national_(?:id|identi*|number|no|insurance) nat_id social_security social_insurance *ssn tax_(?:id|number|no|code)
  taxpayer tin personal_(?:id|number|code) citizen_(?:id|number) gov_id government_id id_card identity_(?:card|number)`;

/** A check digit lets one in ten through, so six in a row are one in a million. */
const ONE_CHECK_DIGIT = 6;
const WITH_LETTERS = 3;

type Scheme = [what: string, validator: string, shape: RegExp, cues: string, unannounced?: number];

/** Those with no count pass too easily, or share their check with the numbers of companies and accounts. */
const SCHEMES: Scheme[] = [
  ['Brazilian CPFs', 'BR.cpf', /\d{3}\.?\d{3}\.?\d{3}-?\d\d/u, 'cpf', 3],
  ['Spanish DNIs', 'ES.dni', /\d{8}-?[A-Z]/u, 'dni nif', WITH_LETTERS],
  ['Spanish NIEs', 'ES.nie', /[XYZ]-?\d{7}-?[A-Z]/u, 'nie nif dni', WITH_LETTERS],
  [
    'Italian fiscal codes',
    'IT.codicefiscale',
    /[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]/u,
    'codice_fiscale cf',
    1,
  ],
  ['French NIRs', 'FR.nir', /[12] ?\d\d ?\d\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d/u, 'nir insee secu*', 3],
  ['German tax ids', 'DE.idnr', /\d\d ?\d{3} ?\d{3} ?\d{3}/u, 'steuer* idnr', 4],
  ['Polish PESELs', 'PL.pesel', /\d{11}/u, 'pesel', ONE_CHECK_DIGIT],
  ['Norwegian birth numbers', 'NO.fodselsnummer', /\d{6} ?\d{5}/u, 'f[oø]dsels* fnr', 3],
  ['Turkish identity numbers', 'TR.tckimlik', /\d{11}/u, 'tckn *kimlik*', 3],
  ['Belgian national numbers', 'BE.nn', /\d\d\.?\d\d\.?\d\d-?\d{3}\.?\d\d/u, 'rijksregister* niss insz', 4],
  [
    'Swedish personal numbers',
    'SE.personnummer',
    /(?:19|20)?\d{6}[-+]?\d{4}/u,
    'person_nummer pnr',
    ONE_CHECK_DIGIT,
  ],
  ['Finnish identity codes', 'FI.hetu', /\d{6}[-+A]\d{3}[\dA-Y]/u, 'hetu henkilotunnus', WITH_LETTERS],
  ['Swiss AHV numbers', 'CH.ssn', /756\.?\d{4}\.?\d{4}\.?\d\d/u, 'ahv* avs', ONE_CHECK_DIGIT],
  ['Chinese resident ids', 'CN.ric', /\d{17}[\dX]/u, 'resident_id 身份证', 4],
  ['Indian Aadhaar numbers', 'IN.aadhaar', /\d{4} ?\d{4} ?\d{4}/u, 'aadha*', ONE_CHECK_DIGIT],
  ['South African ids', 'ZA.idnr', /\d{13}/u, 'id_number rsa_id', ONE_CHECK_DIGIT],
  ['Mexican CURPs', 'MX.curp', /[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d/u, 'curp', 1],
  ['Dutch BSNs', 'NL.bsn', /\d{4}\.?\d\d\.?\d{3}/u, 'bsn burgerservice* sofi*', 12],
  ['Canadian SINs', 'CA.sin', /\d{3}[ -]?\d{3}[ -]?\d{3}/u, 'sin'],
  ['Australian tax file numbers', 'AU.tfn', /\d{3} ?\d{3} ?\d{3}/u, 'tfn tax_file'],
  ['Danish CPR numbers', 'DK.cpr', /\d{6}-?\d{4}/u, 'cpr*'],
];

const isSerial = (name: string) => SERIAL.test(name);

function toForm([what, validator, shape, cues, unannounced]: Scheme): Form {
  const [country = '', scheme = ''] = validator.split('.');
  return {
    kind: 'national-id',
    what: `valid ${what}`,
    shape,
    isValid: (text) => stdnum[country]?.[scheme]?.validate(text).isValid ?? false,
    cue: anyOf(`${cues} ${ANY_ID}`),
    unannounced,
    isOther: isSerial,
    confidence: 0.9,
  };
}

/** There is no check digit, only ranges that were never given out. */
const isSsn = (text: string) =>
  /^(?!000|666|9)\d{3}(?!00)\d\d(?!0000)\d{4}$/.test(digitsOf(text).padStart(9, '0'));
const SSN_CUE = anyOf(`ssn* social ${ANY_ID}`);

function isNhs(text: string): boolean {
  const sum = sumOf(Array.from(digitsOf(text), (digit, at) => Number(digit) * (10 - at)));
  return sum > 0 && sum % 11 === 0;
}

/** An ISBN-10 has the same check, and mostly begins with 0 or 1. */
const areBooks = (shaped: string[]) => shaped.filter((text) => /^[01]/.test(text)).length * 2 > shaped.length;

export const NATIONAL_IDS: Form[] = [
  {
    kind: 'national-id',
    what: 'possible US social security numbers',
    shape: /\d{3}([ -])\d\d\1\d{4}/u,
    isValid: isSsn,
    cue: SSN_CUE,
    unannounced: 2,
    // Nine in ten random numbers are possible ones.
    rate: 0.97,
    isOther: isSerial,
    confidence: 0.85,
  },
  {
    kind: 'national-id',
    what: 'possible UK national insurance numbers',
    shape: /[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-Z]/u,
    isValid: (text) => /^(?!BG|GB|NK|KN|TN|NT|ZZ)[^DFIQUV][^DFIOQUV].*[A-D]$/.test(text),
    cue: anyOf(`nino ni ni_n(?:umber|o) ${ANY_ID}`),
    unannounced: WITH_LETTERS,
    isOther: isSerial,
    confidence: 0.85,
  },
  {
    kind: 'national-id',
    what: 'valid NHS numbers',
    shape: /\d{3}[ -]?\d{3}[ -]?\d{4}/u,
    isValid: isNhs,
    cue: anyOf(`nhs* ${ANY_ID}`),
    unannounced: ONE_CHECK_DIGIT,
    isOther: (name, shaped) => isSerial(name) || /book/.test(name) || areBooks(shaped),
    confidence: 0.9,
  },
  ...SCHEMES.map(toForm),
  {
    kind: 'national-id',
    what: 'possible US social security numbers',
    shape: /\d{9}/u,
    isValid: isSsn,
    cue: anyOf('*ssn ssn* social_security'),
    confidence: 0.8,
  },
  {
    kind: 'national-id',
    what: 'shaped like the number of a document',
    shape: /[A-Z\d][A-Z\d .-]{4,20}[A-Z\d]/u,
    isValid: (text) => digitsOf(text).length >= 5 && !isMasked(text) && !/^\d{4}-\d\d-\d\d$/.test(text),
    cue: new RegExp(
      `^(?!.*(?:company|business|merchant|vendor|supplier|seller|org))(?:.*(?:${
        endingIn(
          `(?:${`${ANY_ID} passport* passeport pasaporte reisepass* *ausweis* driv*_licen[cs]e nino nhs`.trim().split(/\s+/).join('|')})(?:_(?:number|no|nr|num|id))?`,
        ).source
      }))`,
    ),
    notInText: true,
    confidence: 0.6,
  },
];
