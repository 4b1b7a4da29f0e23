import { anyOf, endingIn, growing, isMasked, outOf, wordsOf, type Column, type Hit } from './column.ts';
import type { Form } from './form.ts';
import { FAMILY_NAMES, GIVEN_NAMES } from './known-names.ts';

const PERSON = `
  customer cust user person patient employee member contact recipient sender holder cardholder passenger guest student
  driver buyer author owner applicant beneficiary payer payee spouse doctor physician subscriber client profile billing
  shipping kunde* kontakt cliente usuario people traveller traveler insured manager signer attendee pax`;

const SURELY = endingIn(`
  (?:first|last|given|family|middle|maiden|sur|fore|birth|christian)_name fname lname first_nm last_nm surname
  name_on_card card_holder account_holder vorname nachname familienname prenom nom_de_famille apellido sobrenome cognome
  voornaam achternaam imie nazwisko fornamn efternamn имя фамилия фио 姓名 氏名 성명`);
const A_NAME = endingIn(
  '*name nm nom nom_complet nombre nombre_completo nome nome_completo naam namn navn 名前 이름',
);
const A_PERSON = anyOf(PERSON);
const MAY_BE_A_PROGRAM = anyOf('client profile billing shipping owner driver manager subscriber sender');
const PART = /^(?:first|last|given|family|middle|full)$/;
const OF_A_THING = anyOf(`
  product item company organi[sz]ation org business brand merchant vendor supplier store shop city town country state
  region street address place host* file* table column field topic queue service app application event class method
  bucket team group role plan category project campaign domain bank carrier font color colour model device hotel
  school airport station venue tag metric job step firma ville ciudad stadt title user_name login nick* screen`);
const BESIDE_A_PERSON = anyOf('*mail *phone dob birth* ssn gender surname');

const TITLE =
  /^(?:mr|mrs|ms|miss|dr|prof|herr|frau|mme|mlle|m|sr|sra|srta|sig|dott|dhr|mevr|pan|pani|ing|dipl) /;
const NOT_IN_A_NAME = anyOf(`
  inc llc ltd gmbh ag sa sarl bv plc corp co group and und et sons bank street st road avenue lane city university
  hospital school north south east west new lake port fort san santa saint`);
const FAMILY_ENDING =
  /^\p{L}{3,}(?:sson|ssen|mann|[sc]k[iy]|wicz|enko|escu|[oe]va|[eo]v|ez|[ei]lli|[eo]tti|oglu)$/u;

/** One to six words of letters, as names are written. */
const isShapedLikeName = (value: string) =>
  value.length <= 70 &&
  /^\p{L}[\p{L}\p{M}'’.-]*(?:,? [\p{L}\p{M}'’.-]+){0,5}$/u.test(value) &&
  !/\p{Ll}\.\p{Ll}|^\p{Ll}+-\p{Ll}+/u.test(value) &&
  !isMasked(value);

const plainWords = (value: string) =>
  wordsOf(value.normalize('NFD').replace(/\p{M}/gu, '')).replaceAll('ł', 'l').replace(TITLE, '');

function isKnownName(value: string): boolean {
  const plain = plainWords(value);
  const words = plain.split(' ');
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (NOT_IN_A_NAME.test(plain)) return false;
  return (
    GIVEN_NAMES.has(first) ||
    FAMILY_NAMES.has(last) ||
    FAMILY_ENDING.test(last) ||
    (value.includes(',') && GIVEN_NAMES.has(last))
  );
}

/** Whether one text alone, such as the key of a map, is someone's name. */
export const isPersonsName = (text: string): boolean =>
  isShapedLikeName(text) && isKnownName(text) && !/\p{Ll}\p{Lu}/u.test(text);

/** Such as `maria.okoro`, `john_smith` or `jsmith`. */
export function isPersonsLogin(text: string): boolean {
  const [, first = '', mark, last = ''] = /^([a-z]+)(?:([._-])([a-z]+))?\d{0,4}$/.exec(text) ?? [];
  if (!mark) return first.length > 5 && FAMILY_NAMES.has(first.slice(1));
  if (first.length === 1) return FAMILY_NAMES.has(last);
  return GIVEN_NAMES.has(first) && (mark === '.' || FAMILY_NAMES.has(last));
}

const ofCompany = (value: string) => NOT_IN_A_NAME.test(plainWords(value));

/** No list has every name. Among people's names a good share are on ours, and among other words hardly any. */
export function judgeName(column: Column): Hit | null {
  const { name, parent, siblings, values } = column;
  const isSure = SURELY.test(name) || (PART.test(name) && A_NAME.test(parent));
  if (!isSure && OF_A_THING.test(name)) return null;
  const shaped = values.filter(isShapedLikeName);
  if (shaped.length === 0 || shaped.length < values.length * 0.7) return null;
  const hit = (most: number, reason: string): Hit => ({
    kind: 'name',
    confidence: growing(most, shaped.length),
    reason,
  });
  const written = `${outOf(shaped.length, column)} are written like names`;
  if (isSure) return hit(0.95, `its name says so, and ${written}`);
  if (shaped.filter(ofCompany).length > shaped.length * 0.15) return null;

  const known = shaped.filter(isKnownName).length;
  const share = known / shaped.length;
  const isName = A_NAME.test(name);
  if (isName && name.split(' ').length === 1 && OF_A_THING.test(parent) && !A_PERSON.test(parent))
    return null;
  const isOfPerson = A_PERSON.test(name) || /^full ?name$/.test(name) || (isName && A_PERSON.test(parent));
  const isHinted = isOfPerson || (isName && siblings.some((each) => BESIDE_A_PERSON.test(each)));
  const common = `${written}, and ${known} of them hold a common one`;
  if (isHinted && known > 0 && share >= 0.08) return hit(0.9, common);
  if (
    isOfPerson &&
    isName &&
    !MAY_BE_A_PROGRAM.test(name) &&
    shaped.every((value) => /^\p{Lu}\S* .*\p{Lu}/u.test(value))
  )
    return hit(0.7, `its name suggests a person, and ${written}`);
  // Our lists have few names in other scripts.
  if (isHinted && isName && shaped.every((value) => !/[a-z]/i.test(value)))
    return hit(0.65, `its name suggests a person, and ${written}`);
  const isEnough =
    (known >= 4 && share >= 0.15) ||
    (known >= (isName ? 1 : 2) && share >= 0.6 && shaped.every((value) => value.includes(' ')));
  return isEnough ? hit(isName ? 0.85 : 0.75, common) : null;
}

const WORD = "\\p{Lu}\\p{Ll}[\\p{L}'’-]{0,24}";

const FULL_NAME: Form = {
  kind: 'name',
  what: "people's names",
  // Only after a word that introduces a person: many things are named after one.
  shape: new RegExp(
    `(?<=\\b(?:Mr|Mrs|Ms|Dr|Herrn?|Frau|Mme|Dear|Hi|Hello|[Nn]ame is|[Nn]ame:|[Cc]ustomer|[Pp]atient|[Uu]ser|[Cc]ontact|[Cc]all|with|for|by|from|to|[Rr]egards,|[Tt]his is|I am)\\.? )${WORD} ${WORD}`,
    'u',
  ),
  isValid: (text) => GIVEN_NAMES.has(plainWords(text).split(' ')[0] ?? '') && !ofCompany(text),
  unannounced: 3,
  rate: 0.15,
  isOther: (name) => OF_A_THING.test(name),
  confidence: 0.7,
};

/** A title shows a name that no list has. */
const TITLED_NAME: Form = {
  kind: 'name',
  what: "people's names",
  shape: new RegExp(`(?<=\\b(?:Mr|Mrs|Ms|Herrn?|Frau|Mme|Mlle|Sra|Dhr|Mevr)\\.? )${WORD}`, 'u'),
  unannounced: 3,
  isOther: FULL_NAME.isOther,
  confidence: 0.7,
};

export const NAMES_IN_TEXT = [FULL_NAME, TITLED_NAME];
