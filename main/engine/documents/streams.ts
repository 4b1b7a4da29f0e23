// The text of Topology.describe().
import { fail } from '../../../shared/problem.ts';
import { isTopicName } from '../audit/event.ts';
import { wholeMatcher } from '../evidence/java-regex.ts';
import { MAPPED } from '../evidence/statement.ts';
import { reachable } from '../lineage/reach.ts';
import type { Reading } from './reading.ts';

interface Node {
  role: string;
  about: string;
  next: string[];
  isGlobal: boolean;
  isLookup: boolean;
}

const NODE =
  /\b(Source|Processor|Sink): +(\S.{0,999}?)(?<! ) +\(((?:topics?|stores|extractor class):.*)\)\s*$/;
/** A join with a table reads the table's store, and puts nothing into it. */
const LOOKUP = /^(KSTREAM-(LEFT)?JOIN|KTABLE-JOIN(THIS|OTHER))-\d+$/;
export const INTERNAL_TOPIC = /-(repartition|changelog|subscription-(registration|response)(-\d+)?-topic)$/i;

const listIn = (text: string) =>
  /^[^[]*\[(.*)\]/
    .exec(text)?.[1]
    ?.split(',')
    .map((each) => each.trim())
    .filter(Boolean) ?? [];

function parse(text: string): Map<string, Node> {
  const nodes = new Map<string, Node>();
  let [last, isGlobal] = [undefined as Node | undefined, false];
  for (const line of text.split(/\r\n?|\n/)) {
    const [, role, name, about = ''] = NODE.exec(line) ?? [];
    if (line.includes('Sub-topology')) isGlobal = line.includes('global store');
    else if (role && name)
      nodes.set(name, (last = { role, about, next: [], isGlobal, isLookup: LOOKUP.test(name) }));
    else
      last?.next.push(
        ...(/--> (.*)/
          .exec(line)?.[1]
          ?.split(',')
          .map((each) => each.trim()) ?? []),
      );
  }
  return nodes;
}

export function readStreamsTopology(text: string, reading: Reading): void {
  const { app, topics, skip } = reading;
  if (!app)
    fail('needs-app', 'A Streams topology does not say which application it is.', 'Give its application.id.');
  const nodes = parse(text);
  if (nodes.size === 0)
    fail(
      'bad-file',
      'The topology has no source, processor or sink.',
      'Give the whole text of Topology.describe(), with its line breaks.',
    );
  const said = reading
    .statement(`streams-topology/${app}`, app)
    .say('exists')
    .say('type', 'Kafka Streams')
    .claim('group', app);
  reading.count();

  // The text leaves the application's id off its internal topics.
  const idOf = (name: string) =>
    topics.idOf(
      INTERNAL_TOPIC.test(name) && (topics.names.has(`${app}-${name}`) || !topics.names.has(name))
        ? `${app}-${name}`
        : name,
    );
  const storesOf = ({ role, about }: Node) => (role === 'Processor' ? listIn(about) : []);
  const filledBy = (node: Node) => (node.isLookup ? [] : storesOf(node));
  const sharing = Map.groupBy(
    [...nodes].flatMap(([name, node]) => storesOf(node).map((store) => ({ store, name }))),
    ({ store }) => store,
  );
  const readers = Map.groupBy(
    [...nodes].flatMap(([name, { role, about }]) =>
      role === 'Source' ? listIn(about).map((topic) => ({ topic, name })) : [],
    ),
    ({ topic }) => topic,
  );
  function after(name: string): string[] {
    const node = nodes.get(name);
    return node
      ? [
          ...node.next,
          // Data goes on through a repartition topic, or any other that the application reads back.
          ...(readers.get(sinkOf(node) ?? '') ?? []).map(({ name }) => name),
          ...filledBy(node).flatMap((store) => sharing.get(store)?.map((each) => each.name) ?? []),
        ]
      : [];
  }
  const sinkOf = ({ role, about }: Node) => (role === 'Sink' ? /^topic: (\S+)$/.exec(about)?.[1] : undefined);
  const outputsOf = (node: Node) => [
    ...[sinkOf(node) ?? ''].filter(isTopicName).map(idOf),
    // A store may have no changelog.
    ...filledBy(node)
      .map((store) => `${app}-${store}-changelog`)
      .filter((name) => topics.names.has(name))
      .map((each) => topics.idOf(each)),
  ];

  for (const [name, node] of nodes) {
    for (const id of outputsOf(node)) said.writes(id, MAPPED);
    if (node.role === 'Sink' && !sinkOf(node)) skip('a sink that chooses its topic for each record');
    if (node.role !== 'Source') continue;
    const given = node.about.replace(/^topics?: /, '');
    const isList = /^\[[\w., -]*\]$/.test(given) || isTopicName(given);
    const inputs = isList
      ? listIn(`[${given.replace(/^\[|\]$/g, '')}]`).map(idOf)
      : [...topics.names].filter(wholeMatcher(given)).map((each) => topics.idOf(each));
    if (inputs.length === 0) skip('a source whose pattern matches no topic here');
    const reached = [...reachable([name], after)].flatMap((each) => nodes.get(each) ?? []);
    // Any processor may look into a global store, and the text does not say which does.
    const isComplete = !node.isGlobal && reached.every((each) => each.role !== 'Sink' || sinkOf(each));
    for (const from of inputs) {
      said.reads(from, isComplete ? MAPPED : {});
      for (const to of reached.flatMap(outputsOf)) said.feeds(from, to);
    }
  }
}
