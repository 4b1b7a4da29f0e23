import type { EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { parseId } from '../../../shared/ids.ts';
import { isTopicName } from '../audit/event.ts';
import type { Topics } from '../evidence/datasets.ts';
import { wholeMatcher } from '../evidence/java-regex.ts';
import { MAPPED, Statement } from '../evidence/statement.ts';
import { changeKeys } from './columns.ts';
import { classOf, hasSchemaEnvelope, isDebezium, listOf, type Config } from './config.ts';
import { destinationsOf } from './destinations.ts';
import { mapFields } from './field-map.ts';
import { originsOf } from './origins.ts';
import { placesOf, type Neighbours, type Places } from './places.ts';
import type { Reshape } from './reshape.ts';
import { follow, route, stepsOf } from './transforms.ts';

export interface Described {
  name: string;
  type: string;
  config: Config;
  tasks: number[];
  /** The topics that it has used. Null if the worker does not track them. */
  active: string[] | null;
}

export interface Surroundings extends Neighbours {
  topics: Topics;
  /** Those that are known to hold Debezium's envelopes. */
  changeTopics: Set<string>;
}

interface Scene extends Described, Pick<Surroundings, 'changeTopics'> {
  said: Statement;
  places: Places;
  idOf(topic: string): string;
}

const OUT_OF_PAYLOAD: Reshape[] = [
  { kind: 'keep', within: 'value', paths: ['value.payload'], rest: 'unknown' },
  { kind: 'move', pairs: [['value.payload', 'value']] },
];
const INTO_PAYLOAD: Reshape[] = [{ kind: 'move', pairs: [['value', 'value.payload']] }];

export const changeTopicsOf = ({ config, active }: Described): string[] =>
  isDebezium(config) ? (active ?? []).filter((topic) => follow(stepsOf(config), topic, true).isChange) : [];

function namedTopics(config: Config, { names }: Topics): string[] {
  const pattern = config['topics.regex']?.trim();
  return pattern ? [...names].filter(wholeMatcher(pattern)) : listOf(config.topics).filter(isTopicName);
}

const isTopic = (id: string) => parseId(id)?.kind === 'topic';
const used = ({ active }: Scene, topic: string) =>
  active?.includes(topic) ? ({ grade: 'observed' } as const) : {};
const onServer = ({ places: { fingerprint } }: Scene, isMapped = true) => ({
  detail: { ...(isMapped && MAPPED.detail), ...(fingerprint && { server: fingerprint }) },
});

function join(
  said: Statement,
  from: string,
  to: string,
  reshapes: Reshape[],
  more: EvidenceDetail = {},
): void {
  const { detail, edges } = mapFields(reshapes, { fromTopic: isTopic(from), toTopic: isTopic(to) });
  said.feeds(from, to, { detail: { ...detail, ...more } });
  for (const { masked, conditional, ...edge } of edges)
    said.feeds(`${from}#${edge.from}`, `${to}#${edge.to}`, {
      detail: { ...(masked && { masked }), ...(conditional && { conditional }) },
    });
}

function stateSink(scene: Scene, named: string[]): void {
  const { said, config, name, idOf } = scene;
  const steps = stepsOf(config);
  const deadLetters = config['errors.deadletterqueue.topic.name']?.trim() ?? '';
  const converted = hasSchemaEnvelope(config) ? OUT_OF_PAYLOAD : [];
  // Active topics outlast a change of config, so for a sink they only confirm.
  for (const topic of named.length > 0 ? named : (scene.active ?? [])) {
    const records = follow(steps, topic, scene.changeTopics.has(topic));
    const destinations = destinationsOf(config, records, scene.places);
    said.reads(idOf(topic), { ...used(scene, topic), ...(destinations.length > 0 && MAPPED) });
    for (const { dataset, reshapes } of destinations) {
      said.writes(dataset, onServer(scene));
      join(said, idOf(topic), dataset, [...converted, ...records.reshapes, ...reshapes]);
    }
    if (!isTopicName(deadLetters)) continue;
    // A dead letter is the record as it was read, before any mask.
    join(said.writes(idOf(deadLetters), MAPPED), idOf(topic), idOf(deadLetters), []);
    for (const task of scene.tasks) said.claim('clientId', `connector-dlq-producer-${name}-${task}`);
  }
}

function stateSource(scene: Scene): void {
  const { said, config, idOf } = scene;
  const [steps, active] = [stepsOf(config), scene.active ?? []];
  for (const topic of active) said.writes(idOf(topic), used(scene, topic));
  const unrouted = active.filter((topic) => route(steps, topic) === topic);
  const converted = hasSchemaEnvelope(config) ? INTO_PAYLOAD : [];
  const routes = originsOf(config, unrouted, scene.places).map(
    ({ dataset, topic: given, reshapes, keyedTable }) => {
      const records = follow(steps, given, isDebezium(config));
      // That it has written the topic shows that a transform which is not known left the name alone.
      const topic = records.topic ?? (active.includes(given) ? given : null);
      const keys = keyedTable ? changeKeys(config, keyedTable, records.reshapes) : {};
      return { dataset, given, topic, keys, reshapes: [...reshapes, ...records.reshapes, ...converted] };
    },
  );
  for (const { dataset, given, topic, keys, reshapes } of routes) {
    // A topic that a router made tells nothing of a table.
    if (given === topic && routes.some((other) => other.topic === topic && other.given !== topic)) continue;
    const isMapped = topic !== null && isTopicName(topic);
    said.reads(dataset, onServer(scene, isMapped));
    if (isMapped)
      join(
        said.writes(idOf(topic), { ...used(scene, topic), ...MAPPED }),
        dataset,
        idOf(topic),
        reshapes,
        keys,
      );
  }
}

/** What a connector's config and its active topics say. The config itself goes no further than this. */
export function stateConnector(described: Described, surroundings: Surroundings): Statement {
  const { name, type, config, tasks } = described;
  const { worker, topics, changeTopics, clusterIdAt } = surroundings;
  const said = new Statement(name, 'declared').say('exists', true, { grade: 'observed' });
  const plugin = classOf(config)
    .replace(/^.*\./, '')
    .replace(/Connector$/, '');
  said.say('type', `Kafka Connect: ${plugin || type}`).say('deployment', worker);
  // A value that a config provider fills in is not known.
  const override = (key: string) => (config[key]?.includes('${') ? '' : config[key]);

  const role = type === 'sink' ? 'consumer' : 'producer';
  for (const task of tasks)
    said.claim('clientId', override(`${role}.override.client.id`) ?? `connector-${role}-${name}-${task}`);
  // Its topics are then on a cluster that this one cannot speak for.
  const elsewhere = config[`${role}.override.bootstrap.servers`];
  const otherId = elsewhere ? clusterIdAt(elsewhere) : undefined;
  if (otherId === null) return said;

  const idOf = (topic: string) => topics.idOf(topic, otherId);
  const scene = { ...described, said, changeTopics, idOf, places: placesOf(config, surroundings) };
  if (type === 'sink') {
    said.claim('group', override('consumer.override.group.id') ?? `connect-${name}`);
    stateSink(scene, namedTopics(config, topics));
  } else stateSource(scene);
  return said;
}
