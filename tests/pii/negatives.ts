// Fields that a name or a pattern alone would report.
import { hash } from 'node:crypto';
import { caseOf, day, digits, NOW, recent, steadyCaseOf, withLuhn, withMod11, type Case } from './case.ts';

const [not, steady] = [caseOf(null), steadyCaseOf(null)];

export const NEGATIVES: Case[] = [
  not('flag', 'email_verified has_phone | is_mobile password_set ssn_on_file', (faker) =>
    faker.datatype.boolean(),
  ),
  not('count', 'phone_count email_count | address_total card_attempts ip_changes', (faker) =>
    faker.number.int(900),
  ),
  not('card type', 'card_type card | card_scheme', (faker) => faker.finance.creditCardIssuer()),
  not('enum', 'phone_type address_type name_format | email_status password_policy diagnosis_state', (faker) =>
    faker.helpers.arrayElement(['HOME', 'WORK', 'PENDING', 'STRICT']),
  ),
  not('hash', 'email password email_hash ssn | phone user_password card_fingerprint last_name', (faker) =>
    hash('sha256', faker.internet.email()),
  ),
  not('bcrypt', 'password | passwd', (faker) => `$2b$10$${faker.string.alphanumeric(53)}`),
  not('masked card', 'card_number | pan', (faker) => `${digits(faker, 6)}******${digits(faker, 4)}`),
  not('masked mail', 'email | contact_email', (faker) => faker.internet.email().replace(/(?<=.).*@/, '***@')),
  not('masked SSN', 'ssn | national_id', (faker) => `XXX-XX-${digits(faker, 4)}`),
  not('redacted', 'password first_name | api_key street', () => '[REDACTED]'),
  not('last four', 'card_last4 | phone_ending', (faker) => digits(faker, 4)),
  not('product', 'name product_name ? | item_name display_name ?', (faker) => faker.commerce.productName()),
  not('company', 'name company_name ? | employer account_name ?', (faker) => faker.company.name()),
  not('city', 'city name ? | location destination ?', (faker) => faker.location.city()),
  not('country', 'country ? | nationality_name ?', (faker) => faker.location.country()),
  not('job', 'role ? | position_name ?', (faker) => faker.person.jobTitle()),
  not('host', 'host_name name address | server_name endpoint_address', (faker) =>
    faker.internet.domainName(),
  ),
  not('file', 'file_name ? | attachment_name ?', (faker) => `${faker.lorem.word()}@2x.png`),
  not('package', 'package ? | dependency ?', (faker) => `${faker.string.alpha(6)}@${faker.system.semver()}`),
  not('Message-ID', 'message_id ? | thread ?', (faker) => `<${faker.string.uuid()}@mail.example.org>`),
  not(
    'git remote',
    'repo | clone_url',
    (faker) => `git@github.com:${faker.string.alpha(5)}/${faker.string.alpha(7)}.git`,
  ),
  not('16 digits', 'order_id ? | booking_no card_id ?', (faker) => `4${digits(faker, 15)}`),
  not('9 digits', 'account_id ? | customer_no ?', (faker) => digits(faker, 9)),
  not('10 digits', 'user_id ? | case_number ?', (faker) => Number(`4${digits(faker, 9)}`)),
  not('11 digits', 'id ? | consignment ?', (faker) => digits(faker, 11)),
  not('19 digits', 'ledger_id ? | snowflake ?', (faker) => `6${digits(faker, 18)}`),
  steady('sequence', 'invoice_no ? | counter ?', (faker) => {
    const first = faker.number.int({ min: 4e15, max: 5.5e15 });
    return (row) => first + row;
  }),
  not(
    'like an SSN',
    'part_number ? | catalog_no ?',
    (faker) => `${digits(faker, 3)}-${digits(faker, 2)}-${digits(faker, 4)}`,
  ),
  not(
    'like a phone',
    'order_ref ? | docket ?',
    (faker) => `${digits(faker, 3)}-${digits(faker, 3)}-${digits(faker, 4)}`,
  ),
  not('like an IBAN', 'reference ? | consignment_code ?', (faker) => `DE${digits(faker, 20)}`),
  not('like a NINO', 'code ? | plate ?', (faker) => faker.helpers.fromRegExp('[A-Z]{2}[0-9]{6}[A-Z]')),
  not('like ICD-10', 'bin code ? | gate aisle_slot ?', (faker) => faker.helpers.fromRegExp('[A-F][0-9]{2}')),
  not('like dotted ICD-10', 'location ? | clause ?', (faker) =>
    faker.helpers.fromRegExp('[A-Z][0-9]{2}.[0-9]'),
  ),
  steady('epoch time', 'ts phone_verified_at ? | created last_call ?', (faker) => {
    const factor = faker.helpers.arrayElement([0.001, 1, 1000]);
    return () => Math.floor(recent(faker).getTime() * factor);
  }),
  not('created date', 'created_date ? | signup ?', (faker) => day(recent(faker))),
  not('old date', 'founded release_date | published_on construction_date', (faker) =>
    day(faker.date.past({ years: 80, refDate: NOW })),
  ),
  not('timestamp', 'updated_at password_changed ? | occurred birthday_mail_sent_at ?', (faker) =>
    recent(faker).toISOString(),
  ),
  not(
    'version',
    'version app ? | firmware agent_build ?',
    (faker) => `${faker.system.semver()}.${faker.number.int(200)}`,
  ),
  not('user agent', 'user_agent ? | browser ?', (faker) => faker.internet.userAgent()),
  not(
    "a server's address",
    'server_ip pod_ip | broker_address node',
    (faker) => `10.0.1.${faker.number.int({ min: 1, max: 9 })}`,
  ),
  not('MAC', 'mac_address ? | hardware_address ?', (faker) => faker.internet.mac()),
  not('wallet', 'address | to_address', (faker) => faker.finance.ethereumAddress()),
  not('UUID', 'id token email_id ? | card_token patient ?', (faker) => faker.string.uuid()),
  not('page token', 'next_page_token | cursor', (faker) => faker.string.alphanumeric(30)),
  not('EAN', 'ean ? | article_code ?', (faker) =>
    faker.commerce.isbn({ variant: 13, separator: '' }).replace(/^97./, '400'),
  ),
  not('ISBN-10', 'isbn ? | edition ?', (faker) =>
    withMod11(() => faker.helpers.arrayElement(['0', '0', '1', '1', '3']) + digits(faker, 8)),
  ),
  not('IMEI', 'imei ? | phone_serial ?', (faker) =>
    withLuhn(faker.helpers.arrayElement(['35', '86', '01']) + digits(faker, 12)),
  ),
  not('amount', 'amount ? | movement ?', (faker) => `+${faker.finance.amount({ max: 9e7 })}`),
  not('coordinate', 'lat ? | x ?', (faker) => faker.location.latitude({ precision: 7 })),
  not('URL', 'url ? | link ?', (faker) => `${faker.internet.url()}?id=${digits(faker, 10)}`),
  not(
    'prose',
    'note text | review blurb',
    (faker) => `${faker.commerce.productDescription()} ${faker.lorem.sentence()}`,
  ),
  not(
    'prose with numbers',
    'message | status_text',
    (faker) =>
      `Order 4${digits(faker, 15)} shipped on ${day(recent(faker))} by v${faker.system.semver()}.4 in ${digits(faker, 3)} ms. Password reset is required.`,
  ),
];
