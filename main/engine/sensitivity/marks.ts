// What people, rules and schemas say: where tags were put, who is cleared, and where a tag ends.
import { z } from 'zod';
import { CLEARED_PREFIX, STOPS_PREFIX } from '../../../shared/contract/sensitivity.ts';
import { TAG_PREFIX, tagOf } from '../../../shared/metadata/fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import { BUILT_IN_TAGS, isSensitiveTag, marksSensitive, tagKey } from '../../../shared/metadata/sensitive.ts';
import type { Connection } from '../clusters/connections.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import type { Store } from '../store/store.ts';
import { splitId } from './paths.ts';
import { isDataset } from './places.ts';
import type { Place } from './spread.ts';

export interface Seed extends Place {
  /** As in "in its schema". */
  how: string;
  /** The connection whose workspace or registry says so. */
  cluster: string;
}

export interface Tag {
  key: string;
  name: string;
  sensitive: boolean;
  spreads: boolean;
  seeds: Seed[];
}

export interface Said {
  kind: 'cleared' | 'stops';
  subject: string;
  tag: string;
  reason: string | null;
  cluster: string;
}

export interface Marks {
  tags: Map<string, Tag>;
  rulings: Said[];
}

const SchemaTags = z.array(z.string()).catch([]);
const IS_LEVEL = /^(confidential|restricted)$/;

/** A `sensitivity` that asks for masking is followed as a tag of that name. */
export function loadMarks(store: Store, connections: Connection[]): Marks {
  const [tags, rulings] = [new Map<string, Tag>(), [] as Said[]];
  for (const members of Map.groupBy(connections, (each) => each.workspace).values()) {
    const { workspace, name: cluster } = members[0] as Connection;
    const rules = loadTagRules(store, workspace);
    function put(typed: string, id: string, how: string, on = cluster): void {
      const key = tagKey(typed);
      const [sensitive, spreads] = [rules.isSensitive, rules.spreads].map(
        (is) => is(key) || IS_LEVEL.test(key),
      );
      const place = splitId(id);
      if (!(sensitive || spreads) || !isDataset(place.dataset)) return;
      const name =
        BUILT_IN_TAGS.find((each) => tagKey(each) === key) ?? (IS_LEVEL.test(key) ? key : typed.trim());
      const tag = tags.get(key) ?? { key, name, sensitive: false, spreads: false, seeds: [] };
      tag.sensitive ||= sensitive === true;
      tag.spreads ||= spreads === true;
      tag.seeds.push({ ...place, how, cluster: on });
      tags.set(key, tag);
    }
    const where = `workspace = @workspace AND value NOT IN ('false', 'null')`;
    const marks = `(field = 'sensitivity' OR field GLOB '${TAG_PREFIX}*')`;
    // While people disagree, a tag counts and a clearance does not.
    const rows = store.all<{ subject: string; field: string; json: string }>(
      `SELECT subject, field, value AS json FROM fields WHERE ${where}
         AND (${marks} OR (NOT conflict AND (field GLOB '${CLEARED_PREFIX}*' OR field GLOB '${STOPS_PREFIX}*')))
       UNION SELECT subject, field, value FROM decisions WHERE ${where} AND ${marks} AND live`,
      { workspace },
    );
    for (const { subject, field, json } of rows) {
      const value = JSON.parse(json) as unknown;
      const [tag, named] = [tagOf(field), field.slice(field.indexOf(':') + 1)];
      if (tag !== null) {
        if (value === true) put(tag, subject, 'tagged');
      } else if (field.startsWith(STOPS_PREFIX))
        rulings.push({ kind: 'stops', subject, tag: named, reason: formatValue(value), cluster });
      else if (field.startsWith(CLEARED_PREFIX)) {
        if (value === true) rulings.push({ kind: 'cleared', subject, tag: named, reason: null, cluster });
      } else if (marksSensitive(field, value)) put(String(value), subject, 'its sensitivity');
    }
    for (const { key, name } of members) {
      const fields = store.all<{ id: string; tags: string }>(
        `SELECT e.subject || '#' || f.path AS id, f.tags FROM cache_fields f JOIN cache_entities e ON e.id = f.topic
         WHERE e.connection = @key AND f.tags NOT NULL ORDER BY 1`,
        { key },
      );
      for (const { id, tags: json } of fields)
        for (const tag of SchemaTags.parse(JSON.parse(json))) put(tag, id, 'in its schema', name);
    }
  }
  return { tags, rulings };
}

/** A misspelt tag must not pass for one that has no leaks, or be cleared to no effect. */
export function assertFollowed(store: Store, connections: Connection[], tag: string | undefined): void {
  if (tag === undefined || IS_LEVEL.test(tagKey(tag)) || isSensitiveTag(tag)) return;
  const rules = connections.map(({ workspace }) => loadTagRules(store, workspace));
  if (rules.some(({ isSensitive, spreads }) => isSensitive(tag) || spreads(tag))) return;
  fail(
    'bad-input',
    `${tag} is neither sensitive nor a tag that spreads.`,
    'Use PII, PHI, PCI, confidential or restricted, or define the tag in the glossary first.',
  );
}
