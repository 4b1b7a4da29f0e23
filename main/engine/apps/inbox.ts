// The groups and producers that no application claims.
import type { App, InboxItem, Suggestion, Tie } from '../../../shared/contract/apps.ts';
import type { Producer } from '../../../shared/contract/producers.ts';
import { producerLabel } from '../../../shared/wording/producer.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isSparkDefault, namedGroups, SPARK_GROUP, type NamedGroup } from '../documents/naming.ts';
import { isAnonymous, isDefaultClientId, namesStarting, stemOf } from '../producers/attribution/naming.ts';
import { readProducers } from '../producers/read.ts';
import { claimIndex } from './claims.ts';
import { loadApps } from './load.ts';

type Item = Omit<InboxItem, 'cluster' | 'dismissed'>;

const PASSING_GROUP =
  /^(console-consumer-\d+|perf-consumer-\d+|(anonymous\.)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/;

const suggest = ({ name, owner, registered }: App, why: string): Suggestion => ({
  app: name,
  isNew: !registered,
  owner,
  why,
});
const settle = (candidates: Suggestion[], nextStep: string) => {
  const [only, rival] = candidates;
  return only && !rival
    ? { suggestion: only, candidates: [], nextStep: null }
    : { suggestion: null, candidates, nextStep };
};

function groupItem(
  { name, clientIds, topics }: NamedGroup,
  byName: Map<string, App>,
  claimants: ReturnType<typeof claimIndex>,
): Item | [] {
  const claims = claimants('group', name);
  if (claims.some(({ claim }) => claim.grade !== 'inferred')) return [];
  const item = {
    key: `group:${name}`,
    kind: 'group' as const,
    name,
    topics,
    ties: [{ kind: 'group' as const, name, caution: null }],
  };
  if (isSparkDefault(SPARK_GROUP.exec(name)?.[1] ?? ''))
    return {
      ...item,
      ...settle([], 'It is a Spark query, whose group is new at each start. Set its groupIdPrefix.'),
    };
  if (PASSING_GROUP.test(name))
    return {
      ...item,
      ...settle([], "It has a tool's passing name. Its members' hosts may tell who ran it."),
    };
  const byMember = new Map(
    (clientIds ?? []).flatMap((id) => claimants('clientId', id).map(({ app }) => [app, id] as const)),
  );
  const connector = /^connect-(.+)/.exec(name)?.[1];
  const stem = connector ?? stemOf(name.replace(/[-_.](consumers?|(consumer[-_.]?)?group|cg)$/i, ''));
  const named = (names: string[]) => [...new Set(names)].sort().flatMap((each) => byName.get(each) ?? []);
  const clues = [
    claims.map(({ app, claim }) =>
      suggest(
        app,
        `It looks like ${app.type ?? 'an application'}: ${String(claim.evidence[0]?.detail?.why ?? 'by its name')}.`,
      ),
    ),
    [...byMember].map(([app, id]) =>
      suggest(app, `A member has the client id ${id}, which ${app.name} claims.`),
    ),
    named([name, stem]).map((app) => suggest(app, 'It has the same name.')),
    // billing-audit may be billing's, or a neighbour of its own.
    named(namesStarting(name)).map((app) => suggest(app, `Its name starts with ${app.name}.`)),
  ];
  const fresh = {
    app: stem,
    isNew: true,
    owner: null,
    why: connector ? 'It is named like a sink connector.' : 'No application has its name yet.',
  };
  const found = clues.find((each) => each.length > 0) ?? [];
  return {
    ...item,
    ...settle(
      found.length === 0 || found === clues.at(-1) ? [...found, fresh] : found,
      'Choose its application.',
    ),
  };
}

function tiesOf({ topic, transactionalId, clientId, principal, nextStep }: Producer): Tie[] {
  const ties: (Tie | false | null | undefined | '')[] = [
    transactionalId && { kind: 'transactionalId', name: transactionalId, caution: null },
    clientId &&
      !isDefaultClientId(clientId, transactionalId) && { kind: 'clientId', name: clientId, caution: null },
    nextStep?.claim && {
      ...nextStep.claim,
      caution: nextStep.claim.kind === 'principal' ? 'It covers every client with this login.' : null,
    },
    principal &&
      !isAnonymous(principal) && {
        kind: 'principal',
        name: principal,
        caution: 'It covers every client with this login.',
      },
    {
      kind: 'output',
      name: topic,
      caution: 'It says that the application writes the topic, and not which producer it is.',
    },
  ];
  return [
    ...new Map(ties.flatMap((tie) => (tie ? [[`${tie.kind} ${tie.name}`, tie] as const] : []))).values(),
  ];
}

/** Confirming what its one candidate claims already would change nothing, and it would wait here for ever. */
function newTiesOf(producer: Producer, apps: App[]): Tie[] {
  const [only, rival] = producer.candidates;
  const claims = (only && !rival && apps.find(({ name }) => name === only.app)?.claims) || [];
  return tiesOf(producer).filter(
    (tie) =>
      !claims.some(({ kind, name, grade }) => kind === tie.kind && name === tie.name && grade !== 'inferred'),
  );
}

export function producerItems(producers: Producer[], apps: App[]): Item[] {
  const open = producers
    .filter(({ app }) => app === null)
    .map((producer) => ({ producer, ties: newTiesOf(producer, apps) }));
  return [...Map.groupBy(open, ({ ties: [tie] }) => `${tie?.kind}:${tie?.name}`)].flatMap(([key, same]) => {
    const [{ producer, ties } = { producer: null, ties: [] }] = same;
    const [tie] = ties;
    if (!producer || !tie) return [];
    const candidates = producer.candidates.map(({ app, owner, evidence }) => ({
      app,
      owner,
      isNew: !apps.some(({ name, registered }) => name === app && registered),
      why: evidence.at(-1)?.text ?? '',
    }));
    const isNamed = tie.kind === 'clientId' || tie.kind === 'transactionalId';
    if (candidates.length === 0 && isNamed)
      candidates.push({
        app: stemOf(tie.name),
        owner: null,
        isNew: true,
        why: `It calls itself ${tie.name}.`,
      });
    const step = producer.nextStep?.text ?? 'Choose its application.';
    return {
      key,
      kind: 'producer' as const,
      name:
        tie.kind !== 'output'
          ? tie.name
          : same.length > 1
            ? `${same.length} producers`
            : producerLabel(producer.producerId),
      topics: [...new Set(same.map((each) => each.producer.topic))],
      ties,
      // Confirming an output would not settle which producer is whose.
      ...(tie.kind === 'output'
        ? { suggestion: null, candidates, nextStep: step }
        : settle(candidates, step)),
    };
  });
}

export function listInbox(context: Context, connection: Connection): InboxItem[] {
  const { store } = context;
  const apps = loadApps(store, connection);
  const claimants = claimIndex(apps);
  const byName = new Map(apps.map((app) => [app.name, app]));
  const dismissed = new Set(
    store
      .all<{ item: string }>('SELECT item FROM inbox_dismissed WHERE connection = @key', {
        key: connection.key,
      })
      .map(({ item }) => item),
  );
  return [
    ...producerItems(
      readProducers(context, connection).flatMap(({ producers }) => producers),
      apps,
    ),
    ...namedGroups(context, connection.key)
      .filter(({ name }) => !name.startsWith(`${connection.governanceTopic}-`))
      .flatMap((group) => groupItem(group, byName, claimants)),
  ].map((item) => ({ ...item, cluster: connection.name, dismissed: dismissed.has(item.key) }));
}
