// The local scan's shapes and words, as data for the Java functions, so that the two cannot drift apart.
import { countrySpecs } from 'ibantools';
import { getCountries, getCountryCallingCode, Metadata } from 'libphonenumber-js/min';
import { ABOUT_IT, HASH, MASKED, PLACEHOLDER, SERIAL } from '../pii/detect/column.ts';
import * as contact from '../pii/detect/contact-forms.ts';
import { patternsOf, type Form } from '../pii/detect/form.ts';
import { FORMS } from '../pii/detect/judge.ts';
import { NETWORKS, NOT_FOR_PAYING } from '../pii/detect/money-forms.ts';
import { NO_SECRET, PASSWORD } from '../pii/detect/secret-forms.ts';
import { QUALIFIER, WRAPPER } from '../pii/member-names.ts';
import { asciiJson } from './sql-text.ts';

const { CLIENT, MACHINE, VERSION } = contact;
const OF_MACHINES = new RegExp(`^(?!.*(?:${CLIENT.source})).*(?:${MACHINE.source})|${VERSION.source}`);
const NO_PHONE = new RegExp(`${SERIAL.source}|\\b(?:delta|diff|change|balance)\\b`);

const NAMED_PASSWORD: Form = {
  kind: 'credential',
  what: 'passwords that are neither hashed nor masked',
  shape: /.{4,}/u,
  cue: new RegExp(`^(?!(?:has|is|needs?|requires?|show|use) ).*(?:${PASSWORD.source})`),
  notInText: true,
  confidence: 0.7,
};

/** By a form's `what`: its check in Checks.java, and the names under which it is something else. */
export const CHECKS: Record<string, [check: string, other?: RegExp]> = {
  'private keys': ['secret'],
  'JSON Web Tokens': ['jwt'],
  'AWS access keys': ['secret'],
  "a cloud service's keys": ['secret'],
  'bearer tokens': ['bearer'],
  'Basic logins': ['basic'],
  'URLs with a login': ['url'],
  'passwords or keys after their names': ['named-secret'],
  'as long as a PIN': ['shape'],
  'mail addresses': ['email', contact.NO_MAIL_NAME],
  'IBANs with right check digits': ['iban'],
  "card numbers, with a network's prefix and a right Luhn digit": ['card', NOT_FOR_PAYING],
  'as long as the security code of a card': ['shape'],
  'public IPv4 addresses': ['public-ip', OF_MACHINES],
  'IPv6 addresses': ['ipv6', OF_MACHINES],
  'IPv4 addresses': ['ip'],
  'possible US social security numbers': ['ssn', SERIAL],
  'possible UK national insurance numbers': ['nino', SERIAL],
  'valid NHS numbers': ['nhs', new RegExp(`${SERIAL.source}|book`)],
  'international phone numbers': ['international-phone', NO_PHONE],
  'numbers written like phone numbers': ['written-phone', NO_PHONE],
  'numbers as long as a phone number': ['phone'],
  [NAMED_PASSWORD.what]: ['password'],
};

/** A name that the catalog lacks goes into a finding's path only if it is made of these. None is a person's name. */
const VOCABULARY = `
  1 2 3 4 5 access account addr address alt alternate api attributes auth authorization backup bank billing body buyer
  card cc cell client code comment comments contact contacts content context credit customer cvc cvv data debit debug
  delivery description destination details e email emails error extra fax for forwarded from header headers holder home
  iban id info ip item items jwt key line log login mail main memo message meta metadata mobile msg name national new
  nhs nino no note notes num number old order owner pan password patient payer payee payload payment personal phone
  phones pin primary profile raw reason receiver recipient ref remote reply request response secondary secret security
  sender session shipping social source ssn subject tel telephone text to token uri url user value work x`;

const CHUNK_CHARS = 200;

/** Java nests classes, names scripts otherwise, and lets `$` match before a last line break. */
export function toJavaPattern({ source, ignoreCase }: RegExp): string {
  const translated = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\$/g, (token) =>
    token === '$' ? '\\z' : token.startsWith('[') ? `[${token.slice(1).replace(/(?<!\\)\[/g, '\\[')}` : token,
  );
  return (ignoreCase ? '(?iu)' : '') + translated.replaceAll('\\p{Script=', '\\p{Is');
}

/** A job judges after every value and takes nothing back, so luck at the start must not convince it. */
function neededFor({ kind, unannounced, unmistakable, rate = 0 }: Form): number {
  if (unannounced === undefined) return 0;
  return unmistakable || kind === 'iban' ? 1 : rate >= 0.9 ? 50 : 6;
}

function toSpec(form: Form) {
  const [check, other] = CHECKS[form.what] ?? [];
  if (!check) return [];
  const { whole, inText } = patternsOf(form);
  return {
    kind: form.kind,
    what: form.what,
    check,
    whole: toJavaPattern(whole),
    inText: form.notInText ? null : toJavaPattern(inText),
    cue: form.cue ? toJavaPattern(form.cue) : null,
    other: other ? toJavaPattern(other) : null,
    needed: neededFor(form),
    rate: form.unmistakable ? 0 : (form.rate ?? 0.8),
    confidence: form.confidence,
  };
}

function phoneLengths(): Record<string, number[]> {
  const metadata = new Metadata();
  const byCode = Map.groupBy(getCountries(), (country) => getCountryCallingCode(country));
  const lengthsIn = (country: ReturnType<typeof getCountries>[number]) => {
    metadata.selectNumberingPlan(country);
    return metadata.numberingPlan?.possibleLengths() ?? [];
  };
  return Object.fromEntries([...byCode].map(([code, all]) => [code, [...new Set(all.flatMap(lengthsIn))]]));
}

export function formSpecSource(): string {
  const words = {
    aboutIt: ABOUT_IT,
    hash: HASH,
    masked: MASKED,
    networks: new RegExp(NETWORKS.map(({ source }) => source).join('|')),
    noMailDomain: contact.NO_MAIL_DOMAIN,
    noSecret: NO_SECRET,
    placeholder: PLACEHOLDER,
    qualifier: QUALIFIER,
    role: contact.ROLE,
    serial: SERIAL,
    startsWithDate: contact.STARTS_WITH_DATE,
    wrapper: WRAPPER,
  };
  const json = asciiJson({
    forms: [...FORMS, NAMED_PASSWORD].flatMap(toSpec),
    words: Object.fromEntries(Object.entries(words).map(([name, each]) => [name, toJavaPattern(each)])),
    vocabulary: VOCABULARY.trim().split(/\s+/),
    ibans: Object.fromEntries(
      Object.entries(countrySpecs).flatMap(([country, { bban_regexp: layout }]) =>
        layout ? [[country, layout]] : [],
      ),
    ),
    phoneLengths: phoneLengths(),
  });
  // One constant holds at most 64 KiB.
  const chunks = json.match(new RegExp(`.{1,${CHUNK_CHARS}}`, 'g')) ?? [];
  return `package headwater;

/** Written by Headwater from the rules of its own scan. */
final class FormSpec {
    static final String JSON = String.join("",
${chunks.map((chunk) => `        ${JSON.stringify(chunk)}`).join(',\n')});
}
`;
}
