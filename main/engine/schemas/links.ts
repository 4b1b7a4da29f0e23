import type { Side } from '../../../shared/contract/payload.ts';
import type { LinkEvidence, SubjectLink } from '../../../shared/contract/schemas.ts';
import { contextOf, withoutContext } from '../registry/subjects.ts';
import type { SqlParams, Store } from '../store/store.ts';
import type { SeenSchema } from './sample.ts';

export interface LinkableSubject {
  id: number;
  name: string;
  recordName: string | null;
  digest: string | null;
  schemaIds: number[];
}

export interface Link {
  subject: LinkableSubject;
  side: Side;
  evidence: LinkEvidence;
}

export type WrittenWith = Pick<SeenSchema, 'side' | 'id' | 'name'>;

/** Which strategy named a subject is a client's setting that the registry does not know, so all are tried. */
export function linker(subjects: LinkableSubject[]): (topic: string, writtenWith: WrittenWith[]) => Link[] {
  const byName = Map.groupBy(subjects, ({ name }) => withoutContext(name));
  const byTopic = Map.groupBy(subjects, ({ name, recordName }) =>
    recordName && name.endsWith(`-${recordName}`)
      ? withoutContext(name).slice(0, -recordName.length - 1)
      : null,
  );
  const byId = Map.groupBy(
    subjects.flatMap((subject) => subject.schemaIds.map((id) => ({ id, subject }))),
    ({ id }): number | null => id,
  );

  return (topic, writtenWith) => {
    const links: Link[] = [];
    const add = (found: LinkableSubject[] | undefined, side: Side, evidence: LinkEvidence) => {
      for (const subject of found ?? []) links.push({ subject, side, evidence });
    };
    for (const side of ['value', 'key'] as const) add(byName.get(`${topic}-${side}`), side, 'topic-name');
    for (const { side, name } of writtenWith) {
      if (name === null) continue;
      add(byName.get(`${topic}-${name}`), side, 'topic-record-name');
      add(byName.get(name), side, 'record-name');
    }
    // The name does not say which side, and keys are seldom records.
    add(
      byTopic.get(topic)?.filter((each) => !links.some(({ subject }) => subject === each)),
      'value',
      'topic-record-name',
    );
    for (const { side, id } of writtenWith) {
      const holders = (byId.get(id) ?? []).map(({ subject }) => subject);
      // Many subjects may hold one schema. Those that the name also points to are the ones meant.
      const named = holders.filter((each) =>
        links.some((link) => link.subject === each && link.side === side),
      );
      add(named.length > 0 ? named : holders.filter(({ name }) => !contextOf(name)), side, 'sampled-id');
    }
    return links;
  };
}

/** `where` is over subjects `s` and topics `e`. */
export function readLinks(store: Store, where: string, params: SqlParams): SubjectLink[] {
  return store
    .all<Omit<SubjectLink, 'evidence'> & { evidence: string }>(
      `SELECT s.name AS subject, e.name AS topic, l.side, json_group_array(l.evidence ORDER BY l.evidence DESC) AS evidence
       FROM cache_subject_links l JOIN cache_subjects s ON s.id = l.subject JOIN cache_entities e ON e.id = l.topic
       WHERE ${where} GROUP BY l.subject, l.topic, l.side ORDER BY l.side DESC, e.name, s.name`,
      params,
    )
    .map((row) => ({ ...row, evidence: JSON.parse(row.evidence) as LinkEvidence[] }));
}
