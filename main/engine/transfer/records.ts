import { isDeepStrictEqual } from 'node:util';
import { Color } from '../../../shared/contract/clusters.ts';
import type { NameRule, Term } from '../../../shared/contract/glossary.ts';
import { isMemberField, isTextField, termOf, TEXT_FIELDS } from '../../../shared/metadata/fields.ts';
import { parseId } from '../../../shared/ids.ts';
import { isSensitiveTag } from '../../../shared/metadata/sensitive.ts';
import type { Connection } from '../clusters/connections.ts';
import { loadRules } from '../glossary/rules.ts';
import { listTerms } from '../glossary/terms.ts';
import type { Store } from '../store/store.ts';
import { isNone, tidy } from './columns.ts';
import { isScheme } from './subjects.ts';
import { SETS } from './values.ts';
import { decidedValues, entityNamer, offeredValues, shownValues } from './written.ts';

export const COLUMNS = [
  ...[
    'owner',
    'description',
    'tags',
    'terms',
    ...TEXT_FIELDS.filter((field) => field !== 'owner' && field !== 'description'),
  ],
  ...[
    'synonyms',
    'parent',
    'steward',
    'color',
    'sensitive',
    'spreads',
    'appliesTo',
    'pattern',
    'within',
    'priority',
  ],
];

export interface ExportRecord {
  kind: string;
  entity: string;
  /** Keyed by the names in COLUMNS. */
  columns: Map<string, string | number | boolean | string[]>;
  /** All else, exactly as it is on the topic. */
  fields: Map<string, unknown>;
}

/** Whether the importer would read a text back as it is. */
export type Fits = (text: string) => boolean;

export const fitsTree: Fits = (text) => text !== '' && tidy(text) === text && !isNone(text);

const fitsList = (name: string) => fitsTree(name) && name.length <= 100 && !/\p{Cc}/u.test(name);

function addRule({ columns }: ExportRecord, { kind, tags, priority, ...texts }: NameRule): void {
  columns.set('appliesTo', kind);
  for (const [name, text] of Object.entries(texts)) if (text !== null) columns.set(name, text);
  if (tags.length > 0) columns.set('tags', tags);
  if (priority !== 0) columns.set('priority', priority);
}

function hasColumn(id: string, field: string, value: unknown, fits: Fits, term: Term | undefined): boolean {
  const { kind, name = '' } = parseId(id) ?? {};
  if (kind === 'tag' && field === 'color') return Color.safeParse(value).success;
  if (kind === 'tag' && field === 'spreads') return typeof value === 'boolean';
  if (kind === 'tag' && field === 'sensitive')
    return value === true || (value === false && !isSensitiveTag(name));
  if (typeof value !== 'string' || !fits(value)) return false;
  if (term && field === 'parent') return term.parent === value && !term.inCycle;
  return (
    (term !== undefined && field === 'steward') ||
    (isTextField(field) && !(kind === 'rule' && field === 'owner'))
  );
}

/** What people decided, without its history. What rules and sources give is left to them. */
export function exportRecords(store: Store, via: Connection, fits: Fits): ExportRecord[] {
  const { workspace } = via;
  const [decided, shown] = [decidedValues(store, workspace), shownValues(store, workspace)];
  const [offered, nameOf] = [offeredValues(store, workspace), entityNamer(store, via)];
  const terms = new Map(listTerms(store, via).map((term) => [term.id, term]));
  const termNames = new Set([...terms.values()].map(({ name }) => name));
  const rules = new Map(loadRules(store, workspace).map(({ id, rule }) => [id, rule]));

  return [...new Set([...decided.keys(), ...terms.keys()])].sort().flatMap((id) => {
    const kind = parseId(id)?.kind ?? '';
    const values = decided.get(id) ?? new Map<string, unknown>();
    if (values.get('exists') === false && kind !== 'app') return [];
    const record: ExportRecord = { kind, entity: nameOf(id), columns: new Map(), fields: new Map() };
    for (const [field, value] of values) {
      const isEmpty = value === null || (value === false && /^(tag|term|synonym|cleared):/.test(field));
      const overrules = offered.get(id)?.has(field) && shown.get(id)?.get(field) === value;
      const [term, rule] = [termOf(field), field === 'rule' && rules.get(id)];
      if (isEmpty ? !overrules : term !== null && !termNames.has(term)) continue;
      if (field === 'exists' && isScheme(kind)) continue;
      const [list, prefix = ''] = Object.entries(SETS).find(([, each]) => field.startsWith(each)) ?? [];
      const member = field.slice(prefix.length);
      const takesList = list === 'synonyms' ? kind === 'term' : kind !== 'rule';
      if (list && takesList && value === true && fitsList(member))
        record.columns.set(list, [...((record.columns.get(list) as string[] | undefined) ?? []), member]);
      else if (
        rule &&
        isDeepStrictEqual(rule, value) &&
        [rule.pattern, rule.within, rule.owner].every((text) => text === null || fits(text))
      )
        addRule(record, rule);
      else if (hasColumn(id, field, value, fits, terms.get(id)))
        record.columns.set(field, value as string | boolean);
      else if (!isMemberField(field) || typeof value === 'boolean') record.fields.set(field, value);
    }
    const exists = terms.has(id) || (kind === 'tag' && values.get('exists') === true);
    return exists || record.columns.size + record.fields.size > 0 ? record : [];
  });
}
