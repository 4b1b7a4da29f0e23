import {
  ABOUT_IT,
  anyOf,
  endingIn,
  growing,
  isHash,
  isMasked,
  outOf,
  type Column,
  type Hit,
} from './column.ts';
import type { Form } from './form.ts';

const ENGLISH = `Street St Avenue Ave Road Rd Boulevard Blvd Lane Ln Drive Dr Court Ct Place Pl Way Terrace Close
  Crescent Square Sq Highway Hwy Parkway Pkwy Circle Trail Gardens Grove Row Mews Alley Plaza Walk Hill Park`;
const BEFORE = `rue avenue av boulevard bd place impasse allée chemin quai route passage calle carrer avenida avda paseo
  plaza camino carretera ronda rua travessa alameda rodovia praça via viale piazza corso vicolo strada largo ul ulica
  al aleja улица ул проспект пр переулок`;
const JOINED = `straße strasse str weg gasse allee platz ring damm ufer straat laan plein gracht kade singel dijk gatan
  vägen gränd gata gate veien vegen vej gade katu tie`;

const either = (list: string) => list.trim().split(/\s+/).join('|');
const inBothCases = (list: string) => either(`${list} ${list.toUpperCase()}`);
const capitalised = (list: string) => list.replace(/(?<=^|\s)\p{L}/gu, (first) => first.toUpperCase());

const HOUSE = '\\d{1,5}[A-Za-z]?';
/** A "2 TB Hard Drive" is no street. */
const NO_UNIT = '(?!(?:[KMGT]B|Pack|Piece|Pcs?|Inch|Speed|Wheel|Pin|Way|Seater|Person) )';
const WORD = "\\p{Lu}[\\p{L}'’.-]{0,24}";
const NAMED = `(?:\\p{Ll}{1,5}[ '’]){0,2}${WORD}(?: [\\p{L}'’.-]{1,24}){0,4}`;
const LEADING = `(?:${either(`${BEFORE} ${capitalised(BEFORE)}`)})\\.?`;

/** A street with a house number, as several languages write it. */
const STREET = new RegExp(
  [
    `${HOUSE},? ${NO_UNIT}(?:(?:${WORD}|\\d{1,3}(?:st|nd|rd|th)) ){1,4}(?:${inBothCases(ENGLISH)})(?!\\p{L})`,
    `${HOUSE},? ${LEADING} ${NAMED}`,
    `${LEADING} ${NAMED},? ${HOUSE}`,
    `${WORD}(?:${either(JOINED)}|[ -](?:Straße|Strasse|Str|Weg|Platz|Allee))\\.? ${HOUSE}`,
    `${WORD} (?:Sokak|Sokağı|Sok|Sk|Caddesi|Cad|Cd|Bulvarı)\\.? (?:No ?[:.]? ?)?${HOUSE}`,
    '\\d{1,2}丁目\\d{1,3}(?:番地?|-)\\d{0,3}',
    'P\\.? ?O\\.? Box \\d{1,6}',
  ].join('|'),
  'u',
);

export const STREET_IN_TEXT: Form = {
  kind: 'address',
  what: 'streets with house numbers',
  shape: STREET,
  unannounced: 2,
  isOther: (name) => OF_A_BUSINESS.test(name),
  confidence: 0.75,
};

const ADDRESS = anyOf(`
  *address address_line addr addr_line street* *strasse *adres *adresse anschrift rue calle direccion domicilio endereco
  residence ship_to bill_to deliver_to logradouro indirizzo straat ulica адрес улица 地址 住所 주소`);
const LINE = endingIn('line house_n(?:umber|o|r) haus_nummer');
const POSTCODE = endingIn(
  'zip zip_code post_code postal postal_code plz postleitzahl code_postal codigo_postal cep',
);
const NOT_POSTAL = anyOf(
  '*mail ip mac wallet contract memory server host bind web remote city region province id result validation check',
);
const OF_A_BUSINESS = anyOf(
  'warehouse store shop office branch depot merchant company venue facility plant station',
);

/** Words and a number, with none of the signs of a network's addresses. */
const mayBeStreet = (value: string) =>
  value.length <= 200 &&
  /\p{L}{2}/u.test(value) &&
  /[ \u3040-\ud7af]/.test(value) &&
  !/[@=_{]|:\S/.test(value) &&
  !isMasked(value);

/** Such as "4821 Hilltop Meadows", whose last word no list has. */
const isNumberedPlace = (value: string) =>
  /^\d{1,5} \p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}']+){1,2}(?:$|,| Apt| Suite)/u.test(value);

/** A house number beside a word, then a postcode and a town. It needs no word for a street, so any language will do. */
const WITH_TOWN = new RegExp(
  `(?:^${HOUSE},? \\p{L}[^,]{2,60}|^\\p{L}[^,\\d]{2,60},? ${HOUSE}(?:[ /][^,]{1,16})?), ` +
    '(?:\\d{4,6}|\\d{2,3}[ -]\\d{2,4}|\\d{4} ?[A-Z]{2}|[A-Z]\\d[A-Z] ?\\d[A-Z]\\d) \\p{Lu}\\p{Ll}[^\\d]{0,50}$',
  'u',
);

function hit(most: number, count: number, reason: string): Hit {
  return { kind: 'address', confidence: growing(most, count), reason };
}

export function judgeAddress(column: Column): Hit | null {
  const { name, parent, siblings, values } = column;
  if (OF_A_BUSINESS.test(name) || OF_A_BUSINESS.test(parent) || ABOUT_IT.test(name)) return null;
  const isMost = (count: number, share = 0.6) => count > 0 && count >= values.length * share;
  if (POSTCODE.test(name)) {
    // Alone it is a district.
    const isPart = siblings.some(
      (each) => (ADDRESS.test(each) && !NOT_POSTAL.test(each)) || (LINE.test(each) && ADDRESS.test(parent)),
    );
    const { length } = values.filter((value) => /^(?=.*\d)[A-Z\d -]{3,10}$/.test(value) && !isMasked(value));
    return isPart && isMost(length)
      ? hit(0.65, length, `${outOf(length, column)} are postcodes, beside a street`)
      : null;
  }
  const candidates = values.filter((value) => mayBeStreet(value) && !isHash(value));
  const isPostal = (value: string) => STREET.test(value) || WITH_TOWN.test(value);
  const streets = candidates.filter(isPostal).length;
  const isLine = LINE.test(name) && (ADDRESS.test(parent) || siblings.some((each) => POSTCODE.test(each)));
  if ((ADDRESS.test(name) && !NOT_POSTAL.test(name)) || isLine) {
    const isStreet = /street|strasse|straat|rue|calle|ulica/.test(name);
    const { length } = candidates.filter((value) => isStreet || /\d/.test(value));
    if (isMost(length, 0.5))
      return hit(
        isMost(streets, 0.2) ? 0.95 : 0.8,
        length,
        `its name says address, and ${outOf(length, column)} read like one`,
      );
  }
  const likely = candidates.filter((value) => isPostal(value) || isNumberedPlace(value));
  const isBrief = likely.every((value) => value.length <= 120);
  return streets >= 2 && isMost(streets, 0.1) && isMost(likely.length) && isBrief
    ? hit(0.8, streets, `${outOf(likely.length, column)} have a street and a house number`)
    : null;
}
