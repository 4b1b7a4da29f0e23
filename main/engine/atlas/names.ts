// Names in Atlas. Those of topics, schemas and fields are the ones that its own Kafka importer gives.
import { hash } from 'node:crypto';
import { EACH, onSide } from '../../../shared/metadata/field-paths.ts';

export const digest = (text: string): string => hash('sha256', text).slice(0, 8);

/**
 * What may come before the `@` of a topic's qualified name, best first. Atlas lower-cases, so topics that differ
 * by case need the later ones. No topic's name has a `~`.
 */
export const stemsOf = (topic: string): string[] => [
  ...new Set([topic.toLowerCase(), topic, `${topic.toLowerCase()}~${digest(topic)}`]),
];

/** Null if it is of another namespace. */
export const stemOf = (qualifiedName: string, namespace: string): string | null =>
  qualifiedName.endsWith(`@${namespace}`) ? qualifiedName.slice(0, -namespace.length - 1) : null;

/** Tags are kept by topic, so a subject that topics share has an entity for each of them. */
export const schemaStem = (topicStem: string, side: string, version: number, subject?: string): string =>
  `${topicStem}-${side}${subject === undefined ? '' : `/${subject.toLowerCase().replaceAll('@', '%40')}`}@v${version}`;

/** Of the stem of a schema or of one of its fields. */
export function parseSchemaStem(stem: string): { topic: string; side: string } | null {
  const [, topic, side] = /(?:^|@)([\w.~-]+)-(key|value|headers)(?:\/[^@]*)?@v\d+$/.exec(stem) ?? [];
  return topic && side ? { topic, side } : null;
}

const WHOLE = '*';

export const sideOf = (path: string): string => /^\w*/.exec(path)?.[0] ?? '';

/** `value.items[].sku` is `items[].sku` within its schema. */
export const labelOf = (path: string): string => path.replace(/^\w*\.?/, '') || WHOLE;
export const pathOf = (side: string, label: string): string => onSide(side, label === WHOLE ? '' : label);

const stepsOf = (label: string) => label.replaceAll(EACH, '').toLowerCase().split('.');

export const fieldStems = (path: string, schema: string): string[] => {
  const dotted = stepsOf(labelOf(path)).join('.');
  return [`${dotted}@${schema}`, `${dotted}~${digest(path)}@${schema}`];
};

/**
 * Finds the path that another writer's name for a field stands for. Atlas's importer drops `[]`, puts in the name of
 * a list's record, and keeps the prefix of a nested record for the fields after it. Null unless one path fits best.
 */
export function fieldPlacer(known: string[]): (side: string, label: string) => string | null {
  const exact = new Set(known);
  const byLastStep = Map.groupBy(exact, (path) => `${sideOf(path)} ${stepsOf(labelOf(path)).at(-1)}`);
  return (side, label) => {
    if (exact.has(pathOf(side, label))) return pathOf(side, label);
    const steps = stepsOf(label);
    const [best, rival] = (byLastStep.get(`${side} ${steps.at(-1)}`) ?? [])
      .map((path) => ({ path, own: stepsOf(labelOf(path)) }))
      .filter(({ own }) => steps.reduce((at, step) => at + Number(step === own[at]), 0) === own.length)
      .sort((a, b) => b.own.length - a.own.length);
    if (best) return best.own.length === rival?.own.length ? null : best.path;
    return /^\w+$/.test(label) ? pathOf(side, label) : null;
  };
}

const ESCAPED = 'hw.';
const LEGAL_TYPE_NAME = /^[a-zA-Z][\w .]*$/;

const escaped = (tag: string) =>
  ESCAPED +
  tag.replace(/[^a-zA-Z0-9 .]+/g, (odd) =>
    Buffer.from(odd).toString('hex').toUpperCase().replace(/../g, '_$&'),
  );

/** `gdpr-art9` becomes `hw.gdpr_2Dart9`. So does a tag whose name another kind of type has `taken`. */
export const classificationOf = (tag: string, taken = false): string =>
  LEGAL_TYPE_NAME.test(tag) && !tag.startsWith(ESCAPED) && !taken ? tag : escaped(tag);

export function tagFrom(classification: string): string {
  const tag = classification
    .slice(ESCAPED.length)
    .replace(/(_[0-9A-F]{2})+/g, (hex) => Buffer.from(hex.replaceAll('_', ''), 'hex').toString());
  return tag && escaped(tag) === classification ? tag : classification;
}

/** Atlas forbids `@ . < >` in a term's name. */
export const termNameOf = (term: string): string =>
  term.replace(/[@.<>]|%(?=40|2E|3C|3E|25)/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

export const termFrom = (name: string): string => name.replace(/%(40|2E|3C|3E|25)/g, decodeURIComponent);
