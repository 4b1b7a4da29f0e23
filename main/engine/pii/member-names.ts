// What the names in a payload say about its members. Names come as words, such as `billing first name`.
import { anyOf, endingIn, wordsOf } from './detect/column.ts';

const TELLING = anyOf(`
  *phone tel mobile fax *name *birth* dob *address street ssn passport national* nhs *password secret token api_key
  authorization card* cvv ip icd* snomed loinc diagnosis`);
const LABEL = endingIn('name key type kind field attribute system');
/** Avro's JSON and MongoDB's wrap a value in its type. */
export const WRAPPER = /^(?:value|val|text|data|raw|content|string|int|long|bytes|number long|number int|)$/;
export const QUALIFIER = /^(?:number|num|no|nr|code|id|primary|secondary|home|work|old|new|date)$/;
/** "Created by user" is a record, and no map. */
const KEYED = /(?:^|(?<!ed) )(?:by|per) \p{L}+(?: id| name)?$/u;
const LOGIN = /^(?:user_?(?:name|id)?|login|uid|handle)$/i;
const PEOPLE =
  /(?:^| )(?:users|customers|members|people|accounts|patients|employees|players|participants|profiles)$/;

export const isTelling = (name: string): boolean => name.length <= 60 && TELLING.test(name);

/** It ends in a number, as the keys of maps often do. */
export const isNumberedField = (key: string): boolean =>
  /^(?:(?:address[ _-])?line|address|street|phone|e?mail)[ -][1-5]$/i.test(key);

/** A sample may be too small for its keys to show it. */
export const isNamedLikeMap = (name: string, object: object): boolean =>
  KEYED.test(name) ||
  (PEOPLE.test(name) &&
    Object.values(object).every((member) => typeof member === 'object' && !Array.isArray(member)));

/** As in `{"jdoe": {"mail": "jdoe@example.org"}}`. */
export const isLoginOf = (key: string, member: unknown): boolean =>
  (typeof member === 'object' && member !== null ? Object.entries(member) : [['', member] as const]).some(
    ([name, held]) =>
      typeof held === 'string' && (held.startsWith(`${key}@`) || (held === key && LOGIN.test(name))),
  ) && !/^(?:user|e?mail|contact|customer|name|test|admin|owner|sender|recipient|from|to)$/i.test(key);

/** In `{"name": "phone", "value": …}`, one member names the other. */
const labelIn = (object: object) =>
  Object.entries(object)
    .slice(0, 8)
    .flatMap(([key, label]) =>
      typeof label === 'string' && label.length <= 60 && LABEL.test(wordsOf(key)) ? wordsOf(label) : [],
    )
    .find(isTelling);

/** A name such as `value` or `number` says little, so that of its holder counts too. */
export function nameOfMember(own: string, holder: string, object: object): string {
  const outer = ((own === 'value' || own === 'code') && labelIn(object)) || holder;
  if (WRAPPER.test(own)) return outer;
  return QUALIFIER.test(own) ? `${outer} ${own}`.trim() : own;
}
