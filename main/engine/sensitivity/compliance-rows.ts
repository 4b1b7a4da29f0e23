// One sensitive dataset, as a row of the compliance report.
import { EVERYONE } from '../../../shared/contract/access.ts';
import type { Entity } from '../../../shared/contract/common.ts';
import type { Item, Reference, ReportColumn, ReportRow } from '../../../shared/contract/report-model.ts';
import type { Reader, SensitiveDataset } from '../../../shared/contract/sensitivity.ts';
import { formatCount, formatSome, plural } from '../../../shared/format.ts';
import { nameOf, otherLogins, STOP_LABELS } from '../../../shared/wording/sensitivity.ts';
import { nounInStore } from '../../../shared/store-ids.ts';
import type { Connection } from '../clusters/connections.ts';
import { listCoverage } from '../pii/coverage.ts';
import { listFindings } from '../pii/findings.ts';
import { describeLeak } from './describe-leak.ts';
import { readersOf } from './detail.ts';
import { leaksOn } from './leaks.ts';
import { unknownTransforms } from './limits.ts';
import { isTopic } from './places.ts';
import { aclsOf, unlistedReaders } from './readers.ts';
import { retentionLookup } from './retention.ts';
import type { Followed, Scene } from './scene.ts';
import type { Carrier } from './spread.ts';

/** Following each of 10,000 datasets through a lineage that joins them all would take minutes. */
const MAX_REACHED = { certain: 2000, possible: 10 };
const MAX_LEAKS_NAMED = 20;

export const DATASET_COLUMNS: ReportColumn[] = [
  { key: 'dataset', label: 'Dataset', type: 'text' },
  { key: 'id', label: 'Id', type: 'text', dataOnly: true },
  { key: 'type', label: 'Type', type: 'text' },
  { key: 'tags', label: 'Tags', type: 'list' },
  { key: 'owner', label: 'Owner', type: 'text', absent: 'no owner' },
  { key: 'environment', label: 'Environment', type: 'text', absent: 'not set' },
  { key: 'retention', label: 'Retention', type: 'text', wide: true },
  { key: 'retentionMs', label: 'Retention', type: 'duration', dataOnly: true },
  { key: 'fields', label: 'Sensitive fields', type: 'list', wide: true, absent: 'no field is named' },
  { key: 'comesFrom', label: 'Comes from', type: 'list', wide: true, absent: 'tagged here' },
  { key: 'mayRead', label: 'Who may read it', type: 'list', wide: true },
  { key: 'readers', label: 'Who does', type: 'list', wide: true, absent: 'none was seen' },
  { key: 'downstream', label: 'Downstream', type: 'list', wide: true, absent: 'none is known' },
  { key: 'stops', label: 'Where it stops', type: 'list', wide: true },
  { key: 'leaks', label: 'Open leaks', type: 'list', wide: true, absent: 'none is known' },
  { key: 'notCovered', label: 'Not covered', type: 'list', wide: true },
];

export function noted(entity: Entity, ...notes: (string | false | null | undefined)[]): Reference {
  const { id, kind, cluster } = entity;
  const note = notes.filter(Boolean).join(', ');
  return {
    id,
    kind,
    cluster,
    name: nameOf(id),
    ...(note && { note }),
  };
}

const clearanceNote = ({ cleared }: Reader) => (cleared === null ? 'not cleared' : null);

export function datasetRows(
  scene: Scene,
  connection: Connection,
  tags: Followed[],
  datasets: SensitiveDataset[],
): ReportRow[] {
  const { store } = scene.context;
  const retentionOf = retentionLookup(scene);
  const scans = new Map(listCoverage(store, connection).map((each) => [each.id, each]));
  const waiting = Map.groupBy(
    listFindings(store, connection).filter(({ state }) => state === 'open'),
    ({ id }) => id.split('#')[0],
  );
  const leaks = Map.groupBy(
    leaksOn(scene, connection.name).flatMap((leak) =>
      leak.accepted || !tags.includes(leak.tag)
        ? []
        : [...leak.datasets].map((dataset) => ({ dataset, leak })),
    ),
    ({ dataset }) => dataset,
  );
  const entityOf = (id: string) => scene.entityOf(id, connection.name);

  function mayRead(id: string, readers: Reader[]): Item[] | null {
    const granted = readers.flatMap((reader) => {
      const { entity, grantedTo } = reader;
      if (grantedTo.length === 0) return [];
      const logins = otherLogins(entity.name, grantedTo);
      return noted(
        entity,
        grantedTo.includes(EVERYONE) && 'everyone',
        clearanceNote(reader),
        logins.length > 0 && `as ${logins.join(', ')}`,
      );
    });
    const unlisted = unlistedReaders(scene, id);
    if (unlisted) return unlisted.isOpen ? [unlisted.text] : null;
    const acls = isTopic(id) ? aclsOf(scene)(connection) : undefined;
    return acls && !acls.problem && acls.settings.hasSuperUsers !== false
      ? [...granted, 'Any super user']
      : granted;
  }

  function onward(id: string) {
    const [reached, stops] = [new Map<string, boolean>(), new Set<string>()];
    let isCut = false;
    for (const tag of tags.filter(({ carriers }) => carriers.has(id))) {
      const { carriers, halts, cut } = tag.onwardFrom(tag.carriers.get(id) as Carrier[], MAX_REACHED);
      isCut ||= cut;
      for (const [dataset, own] of carriers)
        if (dataset !== id) reached.set(dataset, reached.get(dataset) || own.some(({ certain }) => certain));
      for (const { step, dataset, kind, reason } of halts.filter((halt) => halt.step.from.dataset === id))
        stops.add(
          `${step.from.path || tag.name} → ${nameOf(dataset)}: ${STOP_LABELS[kind]}${reason ? ` (${reason})` : ''}`,
        );
    }
    const downstream = [...reached]
      .sort(
        ([a, isSureA], [b, isSureB]) =>
          Number(isSureB) - Number(isSureA) || Number(isTopic(a)) - Number(isTopic(b)),
      )
      .map(([dataset, certain]) =>
        noted(
          entityOf(dataset),
          scene.homeOf(dataset) !== connection.name && `on ${scene.homeOf(dataset)}`,
          !certain && 'possible',
        ),
      );
    return { downstream, stops: [...stops], isCut };
  }

  return datasets.map((dataset) => {
    const { id, owner, environment, possibleTags } = dataset;
    const held = tags.flatMap((tag) => (tag.carriers.get(id) ?? []).map((carrier) => ({ tag, carrier })));
    const readers = readersOf(scene, id, held);
    const [retention, scan, allowed, transforms] = [
      retentionOf(id),
      scans.get(id),
      mayRead(id, readers),
      unknownTransforms(scene, id),
    ];
    const { downstream, stops, isCut } = onward(id);
    const open = leaks.get(id) ?? [];
    const sources = new Set(held.flatMap(({ carrier }) => carrier.arrivals.map(({ from }) => from.dataset)));
    const notCovered = [
      !retention && 'The last refresh did not see it: it may be deleted, or hidden from this login.',
      scan && scan.state !== 'scanned' && `Scan: ${scan.detail}`,
      waiting.has(id) && `Not reviewed: ${plural(waiting.get(id)?.length ?? 0, 'finding')}.`,
      !isTopic(id) && 'Its reads are not observed: only those that the lineage has are listed.',
      allowed === null && unlistedReaders(scene, id)?.text,
      transforms.length > 0 && `Which fields pass through ${formatSome(transforms)} is not known.`,
      isCut &&
        'More lies downstream than is listed here. The rows of those that are listed go on from there.',
    ].filter((text) => typeof text === 'string');
    return {
      cells: {
        dataset: noted(dataset),
        id,
        type: isTopic(id)
          ? 'topic'
          : (scene.stores.catalogued.get(id)?.type ?? nounInStore(id) ?? dataset.kind),
        tags: dataset.tags.map((tag) => (possibleTags.includes(tag) ? `${tag} (possible)` : tag)),
        owner,
        environment,
        retention: retention?.text ?? null,
        retentionMs: retention?.ms ?? null,
        fields: [...Map.groupBy(held, ({ carrier }) => carrier.path)].flatMap(([path, own]) => {
          const note = own
            .map(({ tag, carrier }) => (carrier.certain ? tag.name : `possibly ${tag.name}`))
            .join(', ');
          return path ? { ...entityOf(`${id}#${path}`), name: path, note } : [];
        }),
        comesFrom: [...sources].flatMap((source) => (source === id ? [] : noted(entityOf(source)))),
        mayRead: allowed,
        readers: readers.flatMap((reader) =>
          reader.reads ? noted(reader.entity, reader.reads, reader.owner, clearanceNote(reader)) : [],
        ),
        downstream,
        stops,
        leaks: [
          ...open.slice(0, MAX_LEAKS_NAMED).map(({ leak }) => describeLeak(scene, leak).title),
          ...(open.length > MAX_LEAKS_NAMED
            ? [`${formatCount(open.length - MAX_LEAKS_NAMED)} more, in the table of leaks`]
            : []),
        ],
        notCovered,
      },
      marks: {
        ...(owner === null && { owner: 'concern' }),
        ...(unlistedReaders(scene, id)?.isOpen && { mayRead: 'concern' }),
        ...(retention?.ms === -1 && { retention: 'concern' }),
        ...(open.some(({ leak }) => leak.certainty === 'certain') && { leaks: 'concern' }),
      },
    };
  });
}
