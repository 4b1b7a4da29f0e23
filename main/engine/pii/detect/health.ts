import {
  anyOf,
  ABOUT_IT,
  endingIn,
  growing,
  isHash,
  isMasked,
  isUuid,
  outOf,
  SERIAL,
  shareOf,
  type Column,
  type Hit,
} from './column.ts';
import type { Form } from './form.ts';

/** The wider gaps between ICD-10's categories. Codes of other kinds fall into them. */
const UNUSED =
  /^(?:A(?:1[0-4]|29|4[57]|6[12]|7[236])|C(?:2[789]|3[56]|42|59|9[89])|D9|E(?:1[7-9]|3[7-9]|4[789]|9[1-9])|F(?:[23][67]|4[679]|5[678]|7[4-7])|G(?:1[5-9]|2[789]|3[349]|4[289]|6[6-9]|7[4-9]|8[4-8])|H9[6-9]|I(?:1[789]|5[3-9]|9[0-4])|J(?:2[3-9]|4[89]|5|7[1-9]|8[789])|K(?:1[5-9]|3[2349]|4[789]|69|7[89]|9[6-9])|L(?:1[5-9]|3[1-9]|4[6-8]|69|7[789])|N(?:5[4-9]|6[6-9])|P(?:3[0-4]|4|6[2-9]|8[5-9])|Q(?:0[89]|19|29|4[6-9]|5[789])|U(?!0[7-9]))/;

const HEALTH_CUE = anyOf(`
  icd* diagnos* *diagnose diag dx condition disease morbidity *krankheit* maladie диагноз* 诊断 診断`);
const A_PLACE = anyOf(
  'bin shelf aisle rack seat gate room slot bay zone section cell error model plan form grid location',
);

export const HEALTH_CODES: Form[] = [
  {
    kind: 'health-code',
    what: 'ICD-10 codes',
    shape: /[A-Z]\d[\dAB]\.[\dX][\dA-Z]{0,3}/u,
    isValid: (code) => !UNUSED.test(code),
    cue: HEALTH_CUE,
    unannounced: 4,
    rate: 0.95,
    isOther: (name, shaped) =>
      SERIAL.test(name) || A_PLACE.test(name) || new Set(shaped.map((code) => code[0])).size < 3,
    confidence: 0.8,
  },
  {
    kind: 'health-code',
    what: 'ICD codes',
    shape: /[A-Z]\d\d(?:\.?\d[\dA-Z]{0,3})?|\d{3}\.\d\d?|[\dA-Z][A-Z]\d[\dA-Z](?:\.[\dA-Z]{1,2})?/u,
    cue: anyOf('icd* diagnosis diagnoses diagnose* diagnosti[ck]o diag dx'),
    confidence: 0.8,
  },
  {
    kind: 'health-code',
    what: 'shaped like clinical codes',
    shape: /[A-Z]?\d[\dA-Z.-]{2,17}/u,
    cue: anyOf('snomed* sct loinc cpt hcpcs ndc rx_norm rxcui atc drg procedure_code'),
    notInText: true,
    confidence: 0.75,
  },
  {
    kind: 'health-code',
    what: 'shaped like the number of a medical record',
    shape: /[A-Z]{0,4}-?\d{5,12}/u,
    cue: endingIn('mrn medical_record_n(?:umber|o)'),
    notInText: true,
    confidence: 0.6,
  },
];

const CLINICAL = endingIn(`
  diagnosis diagnoses diagnose diagnosis_(?:text|name|description) medication medication_name prescription allergy
  allergies symptom disease medical_(?:condition|history) health_condition blood_(?:type|group)`);
const PATIENT = anyOf('patient* mrn encounter clinic* hospital physician doctor');

/** A machine's diagnosis reads like a person's, so the record must be about a patient. */
export function judgeClinicalText(column: Column): Hit | null {
  const { name, parent, siblings, values } = column;
  const isSaid = CLINICAL.test(name) && (!ABOUT_IT.test(name) || name.includes('blood'));
  const isOfPatient =
    !/diagnos|symptom/.test(name) || [name, parent, ...siblings].some((each) => PATIENT.test(each));
  const isText = (value: string) =>
    /\p{L}/u.test(value) && !isMasked(value) && !isHash(value) && !isUuid(value);
  if (!isSaid || !isOfPatient || shareOf(values, isText) < 0.8) return null;
  const { length } = values.filter(isText);
  return {
    kind: 'health-code',
    confidence: growing(0.65, length),
    reason: `its name is clinical, and ${outOf(length, column)} are words`,
  };
}
