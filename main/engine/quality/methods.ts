import type { qualityMethods, qualityStreams } from '../../../shared/contract/quality.ts';
import { formatSome } from '../../../shared/format.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { MOST_CHECKS, usualName, CHECK_PREFIX } from '../../../shared/metadata/quality-checks.ts';
import type { Capability } from '../capability.ts';
import { resolveEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import { normalizeChange } from '../governance/edits.ts';
import { publisher } from '../governance/publisher.ts';
import { catchUp } from '../masking/catch-up.ts';
import { approve, recordUnmasking, withdrawApproval } from './approvals.ts';
import { ruleOfTopics } from './coverage.ts';
import { loadDefinitions, loadOwnChecks } from './definitions.ts';
import { downstreamFinder } from './downstream.ts';
import { evaluate } from './evaluate.ts';
import { compilePattern } from './field-rules.ts';
import { readHistory } from './history.ts';
import type { CheckedTopic } from './outcome.ts';
import { forgetResults } from './results.ts';
import { checkQualityRules, runChecks } from './run.ts';
import { ALL_TOPICS, dueTopics, scheduleOf, setWatch } from './schedule.ts';
import { byUrgency, listQuality, loadStatuses, visibleTopics } from './status.ts';

const ROUND_MS = 5000;
/** So that a changed setting takes effect soon, however many topics are due. */
const TOPICS_A_ROUND = 20;

type Ref = { cluster?: string; topic: string };

export const qualityCapability: Capability<typeof qualityMethods, typeof qualityStreams> = (
  context,
  { courier },
) => {
  const { store, connections } = context;
  const { apply } = publisher(context, courier);

  function topicOf({ cluster, topic }: Ref) {
    const entity = resolveEntity(context, { cluster, entity: topic });
    if (entity.kind !== 'topic')
      fail(
        'bad-input',
        `${topic} is not a topic.`,
        'Checks belong to a topic. Name a field in the check itself.',
      );
    return entity;
  }

  /** One topic, or each chosen connection as a whole. */
  function scopesOf({ cluster, topic }: Partial<Ref>): { connection: Connection; id?: string }[] {
    return topic === undefined
      ? connections.select(cluster).map((connection) => ({ connection }))
      : [topicOf({ cluster, topic })];
  }

  const statusesOf = ({ connection, id }: CheckedTopic) =>
    loadStatuses(context, connection, { subject: id }).get(id) ?? [];

  function findCheck(topic: CheckedTopic, name: string) {
    const all = statusesOf(topic);
    const known =
      all.length > 0
        ? `It has ${formatSome(
            all.map((each) => each.name),
            10,
          )}.`
        : 'It has no check at all.';
    return (
      all.find((each) => each.name === name) ??
      fail('not-found', `${topic.name} has no check named ${name}.`, known)
    );
  }

  function checkedTopics(connection: Connection, alerting: boolean): CheckedTopic[] {
    const ids = loadDefinitions(store, connection).keys();
    const wanted = alerting ? ruleOfTopics(store, connection, ids).keys() : ids;
    return visibleTopics(store, connection, wanted).map(({ id, name }) => ({ connection, id, name }));
  }

  return {
    keeper({ key }, signal) {
      const ranAtMs = new Map<string, number>();
      return async () => {
        const connection = connections.byKey(key);
        const due = connection ? dueTopics(context, connection, ranAtMs) : [];
        for await (const { topic } of runChecks(context, courier, due.slice(0, TOPICS_A_ROUND), signal))
          ranAtMs.set(topic.id, Date.parse(context.now()));
        return due.length > TOPICS_A_ROUND ? ROUND_MS / 10 : ROUND_MS;
      };
    },
    methods: {
      'quality.topics': (ref) =>
        scopesOf(ref)
          .flatMap(({ connection, id }) => listQuality(context, connection, id))
          .sort(byUrgency),
      'quality.checks': (ref) =>
        scopesOf(ref).flatMap(({ connection, id }) =>
          [...loadStatuses(context, connection, { subject: id }).values()].flat(),
        ),
      async 'quality.save'({ check, name = usualName(check), unmask, ...ref }) {
        const entity = topicOf(ref);
        if (check.kind === 'pattern') await compilePattern(check.pattern);
        const own = loadOwnChecks(store, entity.connection, entity.id).get(entity.id) ?? [];
        const replaced = own.some((each) => each.name === name);
        if (!replaced && own.length >= MOST_CHECKS)
          fail(
            'bad-input',
            `${entity.name} has ${MOST_CHECKS} checks, which is the most.`,
            'Remove one first.',
          );
        // As every reader will see it, with no undefined member.
        const change = normalizeChange({
          field: CHECK_PREFIX + name,
          value: JSON.parse(JSON.stringify(check)),
        });
        const result = await apply([entity], [{ ...change, entity }], true);
        if (unmask && 'records' in check) approve(context, entity, name, check);
        else withdrawApproval(store, entity, name);
        return { ...result, name, replaced };
      },
      async 'quality.remove'({ name, ...ref }) {
        const entity = topicOf(ref);
        const { policy } = findCheck(entity, name);
        if (policy !== null)
          fail(
            'bad-input',
            `${name} is a default of the policy ${policy}.`,
            'Edit the policy, or give the topic a check of its own with that name.',
          );
        forgetResults(context, entity.connection, entity.id, [name]);
        withdrawApproval(store, entity, name);
        const result = await apply([entity], [{ entity, field: CHECK_PREFIX + name, value: null }], true);
        checkQualityRules(context, entity.connection);
        return result;
      },
      'quality.approve'({ name, digest, ...ref }) {
        const topic = topicOf(ref);
        const { check, digest: current } = findCheck(topic, name);
        if (digest === null) withdrawApproval(store, topic, name);
        else if (digest !== current)
          fail(
            'changed',
            `${name} has been edited since you read it.`,
            'Read it again before you approve it.',
          );
        else if (check && 'records' in check) approve(context, topic, name, check);
        else fail('bad-input', `${name} reads no field.`, 'It needs no approval.');
        return null;
      },
      'quality.history'({ span, ...ref }) {
        const topic = topicOf(ref);
        const names = statusesOf(topic).map(({ name }) => name);
        return readHistory(store, topic, names, span, Date.parse(context.now()));
      },
      'quality.schedule'(ref) {
        const all = scopesOf(ref).map(({ connection, id = ALL_TOPICS }) => scheduleOf(store, connection, id));
        return {
          every: all.find(({ every }) => every)?.every ?? null,
          others: [...new Set(all.flatMap(({ others }) => others))],
        };
      },
      'quality.watch'({ every, ...ref }) {
        for (const { connection, id = ALL_TOPICS } of scopesOf(ref)) setWatch(store, connection, id, every);
        return null;
      },
    },
    streams: {
      async *'quality.run'({ cluster, topics, alerting }, signal) {
        const named = uniqueBy(
          topics.map((topic) => topicOf({ cluster, topic })),
          (each) => each.id,
        );
        const batches: CheckedTopic[][] = [];
        for (const connection of connections.select(cluster)) {
          const own = named.filter((each) => each.connection.key === connection.key);
          if (topics.length > 0 ? own.length === 0 : connection.recording) continue;
          // For the team's latest checks. A cluster that does not answer shows in each result.
          await attempt(() => catchUp(context, connection));
          batches.push(topics.length > 0 ? own : checkedTopics(connection, alerting));
        }
        const total = batches.flat().length;
        let done = 0;
        yield { done, total, checks: [], downstream: [] };
        for (const batch of batches) {
          let ownersOf: ReturnType<typeof downstreamFinder> | undefined;
          for await (const { topic, checks } of runChecks(context, courier, batch, signal)) {
            ownersOf ??= downstreamFinder(context, topic.connection);
            const downstream = checks.some(({ state }) => state === 'breach') ? ownersOf(topic.id) : [];
            yield { done: ++done, total, checks, downstream };
          }
        }
      },
      async *'quality.try'({ check, unmask, ...ref }, signal) {
        const topic = topicOf(ref);
        if (check.kind === 'pattern') await compilePattern(check.pattern);
        const unmasked = unmask && 'records' in check;
        if (unmasked) recordUnmasking(context, topic, check, 'tried');
        for (const { outcome } of await evaluate(context, topic, [{ check, unmasked }], signal))
          yield outcome;
      },
    },
  };
};
