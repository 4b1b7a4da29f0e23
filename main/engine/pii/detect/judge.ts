import { judgeAddress, STREET_IN_TEXT } from './address.ts';
import { BIRTH_DATE_IN_TEXT, judgeBirthDate } from './birth-date.ts';
import type { Column, Hit } from './column.ts';
import { EMAIL, IPS, PHONES } from './contact-forms.ts';
import { hasForm, judgeTexts, judgeWhole } from './form.ts';
import { HEALTH_CODES, judgeClinicalText } from './health.ts';
import { NATIONAL_IDS } from './id-forms.ts';
import { CARDS, IBAN } from './money-forms.ts';
import { isPersonsLogin, isPersonsName, judgeName, NAMES_IN_TEXT } from './person-name.ts';
import { judgeNamedSecret, SECRETS } from './secret-forms.ts';

/** The stricter first, since a value is explained once: an NHS number is written like a phone number. */
export const FORMS = [...SECRETS, EMAIL, IBAN, ...CARDS, ...IPS, ...NATIONAL_IDS, ...PHONES, ...HEALTH_CODES];
const TEXT_FORMS = [...FORMS, BIRTH_DATE_IN_TEXT, STREET_IN_TEXT, ...NAMES_IN_TEXT];

/** Whether this alone could be personal, so that it must not become part of a path. */
export function mayBePersonal(key: string): boolean {
  if (isPersonsName(key) || isPersonsLogin(key)) return true;
  if (/^[a-z_]{0,19}$/i.test(key)) return false;
  return (
    STREET_IN_TEXT.shape.test(key) ||
    FORMS.some((form) => form.unannounced !== undefined && hasForm(form, key))
  );
}

/** At most one hit of each kind. */
export function judge(column: Column, thisYear: number): Hit[] {
  const hits: Hit[] = [];
  let rest = column.values;
  for (const form of FORMS) {
    const found = judgeWhole(form, column, rest);
    if (!found) continue;
    hits.push(found.hit);
    const explained = new Set(found.explained);
    rest = rest.filter((value) => !explained.has(value));
  }
  // Kinds with no form are judged by the field as a whole.
  const loose =
    rest.length * 2 > column.values.length &&
    (judgeNamedSecret(column) ??
      judgeBirthDate(column, thisYear) ??
      judgeAddress(column) ??
      judgeName(column) ??
      judgeClinicalText(column));
  if (loose) hits.push(loose);
  const texts = rest.filter((value) => /[^\d .-]/.test(value));
  // Parts of an address or of a password look like much else.
  for (const form of TEXT_FORMS) {
    const hit = (!loose || form.unmistakable) && judgeTexts(form, column, texts);
    if (hit) hits.push(hit);
  }
  return [...Map.groupBy(hits, ({ kind }) => kind).values()].map((same) =>
    same.reduce((best, hit) => (hit.confidence > best.confidence ? hit : best)),
  );
}
