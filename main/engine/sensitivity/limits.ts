// What the evidence does not cover, so that no leak found is not read as no leak.
import type { Caveat } from '../../../shared/contract/report-model.ts';
import type { SensitiveDataset } from '../../../shared/contract/sensitivity.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { formatInstant } from '../../../shared/wording/report.ts';
import { nameOf } from '../../../shared/wording/sensitivity.ts';
import type { Connection } from '../clusters/connections.ts';
import { readParts } from '../discovery/parts.ts';
import { listCoverage } from '../pii/coverage.ts';
import { listFindings } from '../pii/findings.ts';
import { RangerAuthorizer } from '../ranger/authorizer.ts';
import { savedRanger } from '../ranger/saved.ts';
import { gap, method } from '../reports/frame.ts';
import { listStores } from '../stores/saved.ts';
import { isTopic } from './places.ts';
import { aclsOf } from './readers.ts';
import type { Scene } from './scene.ts';

const STALE_AFTER_MS = 86_400_000;

const METHODS = [
  method(
    'tags-only',
    'Only data that a person, a rule or a schema has tagged is followed. A scan reads a sample of each topic, and no table or index.',
  ),
  method(
    'current-lineage',
    'The lineage is what its sources show now. A copy that an earlier flow left behind, or that a program keeps outside the lineage, is not seen.',
  ),
  method('store-reads', 'Reads of tables, indexes and buckets show only where the lineage has them.'),
];

/** One gap for all the names that it applies to, or none. */
const about = (code: string, names: string[], text: (names: string, count: number) => string): Caveat[] =>
  names.length > 0 ? [gap(code, text(formatSome([...new Set(names)], 5), new Set(names).size))] : [];

function scanGaps({ context: { store } }: Scene, connection: Connection): Caveat[] {
  const coverage = listCoverage(store, connection);
  const inState = (...states: string[]) =>
    coverage.flatMap(({ state, topic }) => (states.includes(state) ? topic : []));
  const waiting = listFindings(store, connection).filter(({ state }) => state === 'open');
  return [
    ...about(
      'unscanned',
      inState('never'),
      (names, count) => `Never scanned for personal data: ${plural(count, 'topic')} (${names}).`,
    ),
    ...about(
      'scan-incomplete',
      inState('partial', 'undecodable', 'denied', 'failed'),
      (names, count) => `The scan could not read or decode all of ${plural(count, 'topic')} (${names}).`,
    ),
    ...about(
      'unreviewed',
      waiting.map(({ topic }) => topic),
      (names) => `Not reviewed, and so not followed: ${plural(waiting.length, 'finding')} in ${names}.`,
    ),
  ];
}

function accessGaps(scene: Scene, connection: Connection): Caveat[] {
  const acls = aclsOf(scene)(connection);
  if (acls.problem?.code === 'acls-off')
    return [
      gap('no-authorizer', 'The brokers have no authorizer, so anyone who can connect may read every topic.'),
    ];
  if (acls.problem)
    return [gap('acls-unread', `Who may read the topics is not known. ${acls.problem.message}`)];
  const { hasSuperUsers, allowsEveryone } = acls.settings;
  const open = 'a topic that no ACL covers';
  return [
    ...acls.doubts.map((text) => gap('other-authorizer', text)),
    ...(acls.authorizer instanceof RangerAuthorizer ? acls.authorizer.gaps : []).map((text) =>
      gap('ranger-partial', text),
    ),
    ...(hasSuperUsers === false
      ? []
      : [gap('super-users', 'Super users may read every topic, and the brokers do not show who they are.')]),
    ...(allowsEveryone === null
      ? [gap('maybe-open', `The brokers do not show whether everyone may read ${open}.`)]
      : []),
  ];
}

function sourceGaps({ context }: Scene, connection: Connection): Caveat[] {
  const { store } = context;
  const { key, clusterId, recording } = connection;
  const rows = (sql: string) =>
    store.all<{ name: string; time: string | null; problem: string | null }>(sql, { key });
  const stores = listStores(context, [connection]);
  const ranger = savedRanger(context, connection);
  const sources = [
    ...(ranger?.options.decides
      ? [{ name: 'Ranger', time: ranger.readAt, problem: ranger.problem?.message }]
      : []),
    ...readParts(store, key, ['groups', 'configs', 'acls', 'schemas'])
      .filter(
        ({ part, state, syncedAt }) =>
          !((part === 'schemas' && state === 'never') || (part === 'acls' && !syncedAt)),
      )
      .map(({ part, syncedAt, problem }) => ({
        name: `Kafka's ${part === 'acls' ? 'ACLs' : part}`,
        time: syncedAt,
        problem: problem?.message,
      })),
    ...rows(
      `SELECT 'Connect ' || name AS name, answered_at AS time, problem ->> 'message' AS problem FROM endpoints WHERE connection = @key AND kind = 'connect'`,
    ),
    ...rows(
      `SELECT 'The log in ' || topic AS name, checked_at AS time, problem ->> 'message' AS problem FROM log_follows WHERE connection = @key`,
    ),
    ...stores.map(({ name, syncedAt, problem }) => ({
      name: `The store ${name}`,
      time: syncedAt,
      problem: problem?.message,
    })),
  ];
  const hasLog =
    store.count('SELECT count(*) FROM log_reads WHERE cluster_id = @clusterId', { clusterId }) > 0;
  return [
    ...sources.flatMap(({ name, time, problem }) => {
      const read = time === null ? 'never read' : `last read ${formatInstant(time)}`;
      if (problem) return gap('source-failed', `${name}: ${read}. ${problem}`);
      const isStale = time === null || Date.parse(context.now()) - Date.parse(time) > STALE_AFTER_MS;
      return isStale && !recording ? gap('source-stale', `${name}: ${read}.`) : [];
    }),
    ...stores.flatMap(({ name, gaps }) =>
      gaps.map((text) => gap('store-partial', `The store ${name}: ${text}`)),
    ),
    gap(
      'groupless-readers',
      `A reader without a consumer group shows only in a broker's log, ${hasLog ? 'and so only for the times that the ingested logs cover' : 'and none has been ingested'}.`,
    ),
  ];
}

/** The applications whose effect on the fields of a dataset is not known. */
export function unknownTransforms({ network, tags }: Scene, dataset: string): string[] {
  const unmapped = (network.links.get(dataset) ?? [])
    .filter(({ others }) => others === 'unknown')
    .map(
      ({ via, to, unknown }) =>
        (via ? nameOf(via) : `the flow to ${nameOf(to)}`) + (unknown ? ` (${unknown})` : ''),
    );
  const relayed = (network.relays.get(dataset) ?? [])
    .filter(({ relay, joins }) => relay.outputs.some(({ to }) => to !== dataset && joins(to)))
    .map(({ relay }) => nameOf(relay.via));
  return tags.some(({ spreads, carriers }) => spreads && carriers.has(dataset))
    ? [...new Set([...unmapped, ...relayed])]
    : [];
}

function lineageGaps(scene: Scene, datasets: SensitiveDataset[]): Caveat[] {
  const named = (test: (id: string) => boolean) => datasets.flatMap(({ id }) => (test(id) ? nameOf(id) : []));
  return [
    ...about(
      'unknown-transform',
      datasets.flatMap(({ id }) => unknownTransforms(scene, id)),
      (names) => `Which fields pass through ${names} is not known, so what lies beyond is only possible.`,
    ),
    ...about(
      'grants-unknown',
      named((id) => !isTopic(id) && scene.stores.rolesOn(id) === null),
      (names) =>
        `Who may read ${names} is not known: only the grants of a PostgreSQL store in the catalog are read.`,
    ),
    ...about(
      'not-connected',
      named((id) => isTopic(id) && !scene.connectionOf(id)),
      (names) => `On a cluster that is not saved here, so with unknown readers and retention: ${names}.`,
    ),
  ];
}

export function limitsOf(scene: Scene, connections: Connection[], datasets: SensitiveDataset[]): Caveat[] {
  const own = connections.flatMap((connection) =>
    [scanGaps, accessGaps, sourceGaps]
      .flatMap((gapsOf) => gapsOf(scene, connection))
      .map((each) => (connections.length > 1 ? { ...each, text: `${connection.name}: ${each.text}` } : each)),
  );
  return [...own, ...lineageGaps(scene, datasets), ...METHODS];
}
