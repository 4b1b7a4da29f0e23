// What an Atlas is on record as saying, and how that differs from what it says now.
import { isDeepStrictEqual } from 'node:util';
import type { AtlasChange } from '../../../shared/contract/atlas.ts';
import type { EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { tagOf, termOf } from '../../../shared/metadata/fields.ts';
import { parseId } from '../../../shared/ids.ts';
import {
  combine,
  eventSourceOf,
  fromObservation,
  fromSighting,
  OBSERVATION_COLUMNS,
  SIGHTING_COLUMNS,
  type ObservationRow,
  type SightingRow,
  type Testimony,
} from '../evidence/observation.ts';
import type { Sighting } from '../evidence/sightings.ts';
import type { Store } from '../store/store.ts';

export const placeOf = ({ subject, field }: { subject: string; field: string }): string =>
  `${subject} ${field}`;

/** An imported application's `exists` lists the processes that it stands for. */
export const processGuids = (detail: EvidenceDetail | null | undefined): string[] =>
  String(detail?.processes ?? '')
    .split(' ')
    .filter((guid) => /^\w[\w-]{0,63}$/.test(guid));

/** By place, also what has ended. `prefixes` narrow it to the subjects that start with one of them. */
export function readStanding(
  store: Store,
  workspace: number,
  source: string,
  prefixes = [''],
): Map<string, Testimony> {
  const select = <Row>(columns: string, table: string, name: string) =>
    store.all<Row>(
      `SELECT ${columns} FROM (SELECT value AS prefix FROM json_each(@prefixes)) CROSS JOIN ${table}
       WHERE workspace = @workspace AND subject >= prefix AND subject < prefix || char(1114111) AND +source = @name`,
      { workspace, name, prefixes: JSON.stringify(prefixes) },
    );
  const standing = new Map<string, Testimony>();
  for (const each of [
    ...select<ObservationRow>(OBSERVATION_COLUMNS, 'observations', eventSourceOf(source)).map(
      fromObservation,
    ),
    ...select<SightingRow>(SIGHTING_COLUMNS, 'sightings', source).map(fromSighting),
  ])
    standing.set(placeOf(each), combine(each, standing.get(placeOf(each))));
  return standing;
}

export interface Reading {
  said: Sighting[];
  /** Whether all that Atlas says of this subject is in `said`. */
  covers: (subject: string) => boolean;
  /** For `readStanding`. */
  prefixes: string[];
  startedAt: string;
}

export interface Difference {
  news: (Sighting & { before: Testimony | undefined })[];
  ended: Testimony[];
  unchanged: number;
}

/** What was recorded after the reading began is newer than it, and stands. */
export function differenceOf(
  { said, covers, startedAt }: Reading,
  standing: Map<string, Testimony>,
  now: string,
): Difference {
  const isNewer = (each: Testimony | undefined) => {
    const time = each?.endedAt ?? each?.lastSeen ?? '';
    return time > startedAt && time <= now;
  };
  const news = said.flatMap((each) => {
    const before = standing.get(placeOf(each));
    const isSame =
      before?.endedAt === null &&
      isDeepStrictEqual([before.value, before.detail], [each.value, each.detail ?? null]);
    return isSame || isNewer(before) ? [] : { ...each, before };
  });
  const listed = new Set(said.map(placeOf));
  const ended = [...standing].flatMap(([place, each]) =>
    each.endedAt === null && !listed.has(place) && covers(each.subject) && !isNewer(each) ? each : [],
  );
  return { news, ended, unchanged: said.length - news.length };
}

function describe({ subject, field }: { subject: string; field: string }): Omit<AtlasChange, 'action'> {
  const [entity, tag, term, edge] = [subject, tagOf(field), termOf(field), edgeOf(subject, field)];
  const nameOf = (id: string) => parseId(id)?.name ?? id;
  if (tag !== null) return { entity, thing: 'tag', detail: tag };
  if (term !== null) return { entity, thing: 'link', detail: term };
  if (edge)
    return {
      entity,
      thing: 'lineage',
      detail: edge.to === subject ? `reads ${nameOf(edge.from)}` : `writes ${nameOf(edge.to)}`,
    };
  if (field !== 'exists') return { entity, thing: 'text', detail: field };
  return { entity, thing: subject.startsWith('term://') ? 'term' : 'application', detail: nameOf(subject) };
}

export const changesOf = ({ news, ended }: Difference): AtlasChange[] => [
  ...news.map((each): AtlasChange => {
    const about = describe(each);
    const shown = typeof each.value === 'string' ? `: ${each.value.slice(0, 200)}` : '';
    return {
      ...about,
      action: each.before?.endedAt === null ? 'update' : 'add',
      detail: about.detail + shown,
    };
  }),
  ...ended.map((each): AtlasChange => ({ ...describe(each), action: 'remove' })),
];
