// The values come from faker, or from each scheme's published rule. None comes from the detectors or their libraries.
import type { Faker } from '@faker-js/faker';
import { caseOf, day, digits, NOW, steadyCaseOf, weighted, withMod11, type Case } from './case.ts';

const [email, phone, card, iban, id, ip, name, address, birth, health, credential] = [
  caseOf('email'),
  caseOf('phone'),
  caseOf('card'),
  caseOf('iban'),
  caseOf('national-id'),
  caseOf('ip'),
  caseOf('name'),
  caseOf('address'),
  caseOf('birth-date'),
  caseOf('health-code'),
  caseOf('credential'),
];

/** In about one text of five, and always in the first. */
const inText =
  (make: (faker: Faker) => string, ...leads: string[]) =>
  (faker: Faker, row: number) =>
    row % 5 === 0
      ? `${faker.lorem.sentence()} ${faker.helpers.arrayElement(leads)} ${make(faker)}${faker.helpers.arrayElement(['.', ', thanks', ''])}`
      : `${faker.lorem.sentence()} Order ${digits(faker, 16)}.`;

const mail = (faker: Faker) => faker.internet.email();
const international = (faker: Faker) => faker.phone.number({ style: 'international' });
const pan = (faker: Faker) =>
  faker.finance
    .creditCardNumber({
      issuer: faker.helpers.arrayElement(['visa', 'mastercard', 'american_express', 'discover']),
    })
    .replace(/\D/g, '');
const born = (faker: Faker) => faker.date.birthdate({ mode: 'age', min: 18, max: 85, refDate: NOW });

function ssn(faker: Faker): string {
  const part = (max: number, length: number) =>
    String(faker.number.int({ min: 1, max })).padStart(length, '0');
  return `${part(665, 3)}-${part(99, 2)}-${part(9999, 4)}`;
}

function cpf(faker: Faker): string {
  let text = digits(faker, 9);
  for (const first of [10, 11])
    text +=
      ((weighted(
        text,
        Array.from(text, (_, at) => first - at),
      ) *
        10) %
        11) %
      10;
  return text.replace(/(...)(...)(...)/, '$1.$2.$3-');
}

function pesel(faker: Faker): string {
  const body =
    day(faker.date.between({ from: '1940-01-01', to: '1999-12-31' }))
      .replaceAll('-', '')
      .slice(2) + digits(faker, 4);
  return body + ((10 - (weighted(body, [1, 3, 7, 9, 1, 3, 7, 9, 1, 3]) % 10)) % 10);
}

function dni(faker: Faker): string {
  const number = digits(faker, 8);
  return number + 'TRWAGMYFPDXBNJZSQVHLCKE'[Number(number) % 23];
}

const nhs = (faker: Faker) => withMod11(() => faker.helpers.arrayElement(['4', '6', '7']) + digits(faker, 8));

const ICD_10 =
  `E11.9 I10 J45.909 F32.9 M54.5 K21.9 N39.0 E78.5 J06.9 F41.1 G43.909 C50.911 I25.10 Z79.4 R51.9 L40.0
  B20 D64.9 H52.13 O80 S72.001A E66.9 J18.9 I48.91 N18.3 K35.80 A09 G47.33 M17.11 R07.9`.split(/\s+/);

export const POSITIVES: Case[] = [
  email('mail', 'email email_address contact_mail ? | e_mail recipient login correo ?', mail),
  email('mail with a name', 'from ? | sender ?', (faker) => `<${mail(faker)}>`),
  email('mail in text', 'note body | comment transcript', inText(mail, 'Write to', 'Reply:')),
  phone('international', 'phone mobile_number ? | telephone contact_no destination ?', international),
  phone('national', 'phone_number telefon tel | mobile_phone telefono cell_no landline', (faker) =>
    faker.phone.number({ style: 'national' }),
  ),
  phone('as people write it', 'home_phone handy | work_tel portable', (faker) =>
    faker.phone.number({ style: 'human' }),
  ),
  phone('as a number', 'msisdn | caller_number', (faker) => Number(international(faker).slice(1))),
  phone('North American', '? | ?', (faker) =>
    faker.helpers.fromRegExp('([2-9][0-8][0-9]) [2-9][0-9]{2}-[0-9]{4}'),
  ),
  phone('phone in text', 'message | remarks', inText(international, 'Call me on', 'Reach me at')),
  card('digits', 'card_number pan ? | cc_num payment_instrument kartennummer ?', pan),
  card('grouped', 'credit_card ? | card_no ?', (faker) => pan(faker).replace(/(\d{4})(?=\d)/g, '$1 ')),
  card('as a number', 'number ? | account ?', (faker) =>
    Number(faker.finance.creditCardNumber('4##############L')),
  ),
  card('card in text', 'description | chat', inText(pan, 'My card is', 'Paid with Visa')),
  iban('compact', 'iban bank_account ? | payee_account kontonummer ?', (faker) => faker.finance.iban()),
  iban('grouped', 'iban ? | creditor ?', (faker) => faker.finance.iban({ formatted: true })),
  iban(
    'IBAN in text',
    'memo | details',
    inText((faker) => faker.finance.iban(), 'Refund to', 'IBAN'),
  ),
  id('SSN', 'ssn ? | social_security_no tax_identifier ?', ssn),
  id('SSN as digits', 'ssn | employee_ssn', (faker) => ssn(faker).replaceAll('-', '')),
  id('SSN in text', 'notes | summary', inText(ssn, 'SSN', 'Social security number:')),
  id('NINO', 'nino ? | ni_number ?', (faker) => faker.helpers.fromRegExp('[ACEHJ][ABEHLMPRS][0-9]{6}[A-D]')),
  id('NHS', 'nhs_number ? | nhs_no patient_number ?', (faker) => nhs(faker).replace(/(...)(...)/, '$1 $2 ')),
  id('CPF', 'cpf ? | documento ?', cpf),
  id('PESEL', 'pesel ? | nr_pesel ?', pesel),
  id('DNI', 'dni ? | nif ?', dni),
  ip('IPv4', 'ip client_ip ? | remote_address src origin ?', (faker) => faker.internet.ipv4()),
  ip('IPv6', 'ip_address ? | last_login_ip ?', (faker) => faker.internet.ipv6()),
  ip(
    'IP in a log',
    'line | entry',
    (faker) => `${faker.internet.ipv4()} - - "GET /${faker.lorem.slug()}" 200 ${digits(faker, 4)}`,
  ),
  name('full', 'full_name customer_name ? | contact_name passenger account_owner ?', (faker) =>
    faker.person.fullName(),
  ),
  name('given', 'first_name vorname | given_name forename prenom', (faker) => faker.person.firstName()),
  name('family', 'last_name apellido | surname nachname family_name', (faker) => faker.person.lastName()),
  address('street', 'street address_line_1 ? | street_address adresse ship_to ?', (faker) =>
    faker.location.streetAddress(),
  ),
  address(
    'whole',
    'address ? | delivery_address residence ?',
    (faker) => `${faker.location.streetAddress()}, ${faker.location.zipCode()} ${faker.location.city()}`,
  ),
  birth('ISO', 'date_of_birth dob ? | birthday geburtsdatum born_on ?', (faker) => day(born(faker))),
  birth('day first', 'birth_date | fecha_nacimiento', (faker) =>
    day(born(faker)).split('-').reverse().join('/'),
  ),
  steadyCaseOf('birth-date')('since 1970', 'birth_date | customer_dob', (faker) => {
    const unitMs = faker.helpers.arrayElement([1, 86_400_000]);
    return () => Math.floor(born(faker).getTime() / unitMs);
  }),
  health('ICD-10', 'icd10 diagnosis_code code ? | primary_dx condition_code ?', (faker) =>
    faker.helpers.arrayElement(ICD_10),
  ),
  credential('password', 'password user_pwd | new_password kennwort passphrase', (faker) =>
    faker.internet.password(),
  ),
  credential('JWT', 'token ? | assertion ?', (faker) => faker.internet.jwt({ refDate: NOW })),
  credential(
    'AWS key',
    'key_id ? | aws ?',
    (faker) => `AKIA${faker.string.alphanumeric({ length: 16, casing: 'upper' })}`,
  ),
  credential('API key', 'api_key client_secret | x_api_key webhook_secret', (faker) =>
    faker.string.alphanumeric(32),
  ),
  credential('Authorization', 'authorization ? | auth_header ?', (faker, row) =>
    row % 2
      ? `Bearer ${faker.string.alphanumeric(40)}`
      : `Basic ${btoa(`${faker.string.alpha(6)}:${faker.internet.password()}`)}`,
  ),
  credential(
    'URL with a login',
    'url | dsn',
    (faker) => `postgres://app:${faker.string.alphanumeric(12)}@db.example.org/shop`,
  ),
  credential(
    'private key',
    'pem | material',
    (faker) =>
      `-----BEGIN RSA PRIVATE KEY-----\n${faker.string.alphanumeric(64)}\n-----END RSA PRIVATE KEY-----`,
  ),
];
