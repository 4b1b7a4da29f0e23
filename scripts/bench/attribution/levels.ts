// What Headwater is told at each level of evidence.
import type { Registration } from '../../../shared/contract/apps.ts';
import type { Viewer } from './broker.ts';
import { FLEET, RETIRED, type Member } from './fleet.ts';

type Detail = (
  member: Member,
) => Partial<
  Record<
    'principals' | 'outputs' | 'inputs' | 'groups' | 'clientIds' | 'transactionalIds',
    (string | undefined)[]
  >
>;

const principals: Detail = ({ user }) => ({ principals: [`User:${user}`] });
const topics: Detail = ({ topics, reads }) => ({ outputs: topics, inputs: [reads] });
const ids: Detail = ({ app, library, reads, clientId, clientIdClaim, transactionalId }) => ({
  groups: [reads && app],
  // Streams makes its ids from the application's, which nobody would list.
  clientIds: library === 'streams' ? [] : [clientIdClaim ?? clientId],
  transactionalIds: [transactionalId],
});

/** Every application but the unregistered ones, with its owner and these details. */
function catalog(...details: Detail[]): Registration[] {
  const registered = [...FLEET, RETIRED].filter(({ team }) => team !== null);
  return [...Map.groupBy(registered, ({ app }) => app)].map(([name, members]) => {
    const lists = members.flatMap((member) => details.flatMap((detail) => Object.entries(detail(member))));
    const merged = [...Map.groupBy(lists, ([key]) => key)].map(([key, own]) => [
      key,
      [...new Set(own.flatMap(([, names]) => names))].filter(Boolean),
    ]);
    return { name, owner: members[0]?.team, ...Object.fromEntries(merged) };
  });
}

export interface Level {
  name: string;
  viewer: Viewer;
  apps: Registration[];
  logs?: string[];
  /** It runs once the writers put their names in headers. */
  headers?: boolean;
  /** The least share that must be right. */
  target?: number;
}

const FULL = catalog(principals, topics, ids);

export const LEVELS: Level[] = [
  { name: 'Batches alone', viewer: 'sees-records', apps: [] },
  { name: 'Names of groups and transactions', viewer: 'sees-names', apps: catalog() },
  { name: 'ACLs, and registered principals', viewer: 'sees-acls', apps: catalog(principals) },
  { name: 'Registered topics', viewer: 'sees-records', apps: catalog(topics) },
  { name: 'Registered topics and ids', viewer: 'sees-all', apps: FULL },
  { name: 'Those, and the authorizer log', viewer: 'sees-all', apps: FULL, logs: ['kafka-authorizer.log'] },
  {
    name: 'Request log, and names alone',
    viewer: 'sees-names',
    apps: catalog(),
    logs: ['kafka-request.log'],
  },
  {
    name: 'Request log, and registered ids',
    viewer: 'sees-all',
    apps: catalog(principals, ids),
    logs: ['kafka-request.log'],
    target: 0.95,
  },
  { name: 'Headers, and names alone', viewer: 'sees-records', apps: catalog(), headers: true },
  {
    name: 'Everything',
    viewer: 'sees-all',
    apps: FULL,
    logs: ['kafka-authorizer.log', 'kafka-request.log'],
    headers: true,
    target: 0.95,
  },
];
