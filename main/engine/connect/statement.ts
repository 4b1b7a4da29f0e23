import { isTopicName } from '../audit/event.ts';
import { fieldId, type Topics } from '../evidence/datasets.ts';
import { wholeMatcher } from '../evidence/java-regex.ts';
import { MAPPED, Statement } from '../evidence/statement.ts';
import { destinationOf, isDebezium, originsOf, type ClusterFinder } from './systems.ts';
import { fieldLinks, listOf, route, stepsOf, type Config } from './transforms.ts';

export interface Described {
  name: string;
  type: string;
  config: Config;
  tasks: number[];
  /** The topics that it has used. Null if the worker does not track them. */
  active: string[] | null;
}

export interface Surroundings {
  /** The endpoint's name. */
  worker: string;
  topics: Topics;
  clusterIdAt: ClusterFinder;
}

function namedTopics(config: Config, { names }: Topics): string[] {
  const pattern = config['topics.regex']?.trim();
  return pattern ? [...names].filter(wholeMatcher(pattern)) : listOf(config.topics).filter(isTopicName);
}

/** What a connector's config and its active topics say. The config itself goes no further than this. */
export function stateConnector(
  { name, type, config, tasks, active }: Described,
  { worker, topics, clusterIdAt }: Surroundings,
): Statement {
  const said = new Statement(name, 'declared').say('exists', true, { grade: 'observed' });
  const isSink = type === 'sink';
  const plugin = (config['connector.class'] ?? '').replace(/^.*\./, '').replace(/Connector$/, '');
  said.say('type', `Kafka Connect: ${plugin || type}`).say('deployment', worker);
  const steps = stepsOf(config);
  const links = fieldLinks(steps, isDebezium(config));
  const used = (topic: string) => (active?.includes(topic) ? ({ grade: 'observed' } as const) : {});
  // A value that a config provider fills in is not known.
  const override = (key: string) => (config[key]?.includes('${') ? '' : config[key]);

  function join(from: string, to: string): void {
    said.feeds(from, to);
    for (const { side, masked, conditional, ...link } of links) {
      const detail = { ...(masked && { masked }), ...(conditional && { conditional }) };
      said.feeds(fieldId(from, link.from, side), fieldId(to, link.to, side), { detail });
    }
  }

  const role = isSink ? 'consumer' : 'producer';
  for (const task of tasks)
    said.claim('clientId', override(`${role}.override.client.id`) ?? `connector-${role}-${name}-${task}`);
  // Its topics are then on a cluster that this one cannot speak for.
  const elsewhere = config[`${role}.override.bootstrap.servers`];
  const otherId = elsewhere ? clusterIdAt(elsewhere) : undefined;
  if (otherId === null) return said;
  const idOf = (topic: string) => topics.idOf(topic, otherId);

  if (isSink) {
    said.claim('group', override('consumer.override.group.id') ?? `connect-${name}`);
    const named = namedTopics(config, topics);
    const deadLetters = config['errors.deadletterqueue.topic.name']?.trim() ?? '';
    // Active topics outlast a change of config, so for a sink they only confirm.
    for (const topic of named.length > 0 ? named : (active ?? [])) {
      const routed = route(steps, topic);
      const to = routed === null ? null : destinationOf(config, routed, worker);
      said.reads(idOf(topic), { ...used(topic), ...(to && MAPPED) });
      if (to) {
        said.writes(to, MAPPED);
        join(idOf(topic), to);
      }
      if (!isTopicName(deadLetters)) continue;
      said.writes(idOf(deadLetters), MAPPED).feeds(idOf(topic), idOf(deadLetters));
      for (const task of tasks) said.claim('clientId', `connector-dlq-producer-${name}-${task}`);
    }
    return said;
  }
  for (const topic of active ?? []) said.writes(idOf(topic), used(topic));
  const unrouted = (active ?? []).filter((topic) => route(steps, topic) === topic);
  const origins = originsOf(config, unrouted, worker, clusterIdAt);
  const routes = origins.map(({ dataset, topic }) => ({ dataset, given: topic, topic: route(steps, topic) }));
  for (const { dataset, given, topic } of routes) {
    // A topic that a router made tells nothing of a table.
    if (given === topic && routes.some((other) => other.topic === topic && other.given !== topic)) continue;
    if (topic === null || !isTopicName(topic)) {
      said.reads(dataset);
      continue;
    }
    said.reads(dataset, MAPPED).writes(idOf(topic), { ...used(topic), ...MAPPED });
    join(dataset, idOf(topic));
  }
  return said;
}
