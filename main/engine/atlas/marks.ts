// What Headwater made in Atlas is noted on the entity itself, so that any instance or laptop can tell.
import { digest } from './names.ts';
import { directClassifications, related, textOf, type Entity } from './wire.ts';

type Attributes = Record<string, unknown>;

export const CREATED = 'created';
export const TEXTS = ['description', 'owner'] as const;
export type Text = (typeof TEXTS)[number];

/** Once someone edits the text, the mark no longer fits and the text is theirs. */
export const textMark = (name: string, text: string): string => `${name}:${digest(text)}`;
export const tagMark = (classification: string): string => `tag:${classification}`;
/** For a tag that a rule or a schema gives. */
export const derivedTagMark = (classification: string): string => `derived:${classification}`;
export const termMark = (guid: string): string => `term:${digest(guid)}`;

export const hasTagMark = (marks: Set<string>, classification: string): boolean =>
  marks.has(tagMark(classification)) || marks.has(derivedTagMark(classification));

/** Atlas's default limit on a custom attribute. */
const MAX_VALUE_LENGTH = 500;
const KEY = /^headwater_([0-9a-f]{8})(?:_\d+)?$/;

export const signerOf = (key: string): string | undefined => KEY.exec(key)?.[1];

/** Those of one signer, or of every workspace. */
export function readMarks(attributes: Attributes | null | undefined, signer?: string): Set<string> {
  const values = Object.entries(attributes ?? {}).flatMap(([key, value]) => {
    const by = signerOf(key);
    return by && by === (signer ?? by) && typeof value === 'string' ? value.split(',') : [];
  });
  return new Set(values.filter(Boolean));
}

/** The same attributes, with this signer's marks replaced. */
export function withMarks(attributes: Attributes | null | undefined, signer: string, marks: Set<string>) {
  const values: string[] = [];
  for (const mark of [...marks].sort()) {
    const last = values.at(-1);
    if (last !== undefined && last.length + mark.length < MAX_VALUE_LENGTH)
      values.splice(-1, 1, `${last},${mark}`);
    else values.push(mark);
  }
  return Object.fromEntries([
    ...Object.entries(attributes ?? {}).filter(([key]) => signerOf(key) !== signer),
    ...values.map((value, at) => [`headwater_${signer}${at === 0 ? '' : `_${at + 1}`}`, value]),
  ]) as Attributes;
}

const AVRO_TYPE = /^(RECORD|ENUM|ARRAY|MAP|UNION|FIXED|STRING|BYTES|INT|LONG|FLOAT|DOUBLE|BOOLEAN|NULL)$/;

/** Atlas's importer fills a topic's description with its name, and a field's with its type. Nobody wrote those. */
export function writtenText(entity: Entity, name: Text): string {
  const text = textOf(entity, name);
  const isFiller =
    name === 'description' &&
    (text === textOf(entity, 'topic') || (entity.typeName === 'avro_field' && AVRO_TYPE.test(text)));
  return isFiller || text.trim() === '' ? '' : text;
}

/** What is on an entity that these marks do not claim. */
export function unmarked(entity: Entity, marks: Set<string>) {
  const text = (name: Text) => {
    const written = writtenText(entity, name);
    return marks.has(textMark(name, written)) ? '' : written;
  };
  return {
    description: textOf(entity, 'userDescription').trim() || text('description'),
    owner: text('owner'),
    classifications: directClassifications(entity).filter((name) => !hasTagMark(marks, name)),
    terms: related(entity, 'meanings').filter(({ guid }) => !marks.has(termMark(guid))),
  };
}

export const isOwnType = (typeName: string): boolean => typeName.startsWith('headwater_');

export const processesOf = (entity: Entity) => [
  ...related(entity, 'inputToProcesses'),
  ...related(entity, 'outputFromProcesses'),
];

export const isCreatedBy = (entity: Entity, signer: string): boolean =>
  readMarks(entity.customAttributes, signer).has(CREATED);

/** Whether deleting it would take nothing from anyone else. */
export function isOursAlone(entity: Entity, signer: string): boolean {
  const marks = readMarks(entity.customAttributes, signer);
  return (
    marks.has(CREATED) &&
    Object.values(unmarked(entity, marks)).every(({ length }) => length === 0) &&
    entity.labels.length === 0 &&
    Object.keys(entity.businessAttributes).length === 0 &&
    Object.keys(entity.customAttributes).every((key) => signerOf(key) === signer) &&
    processesOf(entity).every(({ typeName }) => isOwnType(typeName))
  );
}
