import { hash } from 'node:crypto';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { AtlasProgress } from '../../../shared/contract/atlas.ts';
import { parseId } from '../../../shared/ids.ts';
import { passingProblem, ProblemError } from '../../../shared/problem.ts';
import { isTopicName } from '../audit/event.ts';
import { readParts } from '../discovery/parts.ts';
import type { Push } from './apply.ts';
import { listTopics, topicGroups } from './bundles.ts';
import { allOf } from './client.ts';
import { cachedTopicNames } from './presence.ts';
import { pushLineage } from './push-lineage.ts';
import { Terms } from './push-terms.ts';
import { pushTopics } from './push-topics.ts';
import { isInScope, progress, type Run } from './run.ts';

/** What to look at. */
export interface Reach {
  topics: 'all' | string[];
  lineage: boolean;
  terms: boolean;
  /** Also what has not changed since the last push. With all topics, Atlas is searched for what is gone here. */
  verify: boolean;
}

export const EVERYTHING: Reach = { topics: 'all', lineage: true, terms: true, verify: true };

/** Digests of what was last pushed. It only saves requests: without it, everything is compared with Atlas. */
export type Memory = Map<string, string>;

const NOTHING = 'null';

/** What events on these subjects and fields may have changed. */
export function reachOf(clusterId: string, places: { subject: string; field: string | null }[]): Reach {
  const topics = new Set<string>();
  const reach = { topics: [], lineage: false, terms: false, verify: false };
  for (const { subject, field } of places) {
    const entity = parseId(subject.split('#', 1)[0] ?? '');
    const changesOthers = entity?.kind === 'rule' || (entity?.kind === 'term' && field === 'exists');
    if (changesOthers) return { ...EVERYTHING, verify: false };
    if (entity?.kind === 'topic' && entity.clusterId === clusterId) topics.add(entity.name);
    reach.terms ||= entity?.kind === 'term';
    reach.lineage ||=
      !['topic', 'term'].includes(entity?.kind ?? '') || (field ?? 'edge:').startsWith('edge:');
  }
  return { ...reach, topics: [...topics] };
}

/** Makes Atlas say what the workspace says. The caller has read the governance topic to its end. */
export async function* pushToAtlas(
  run: Run,
  reach: Reach,
  { dryRun = false, covers = (_id: string) => true, memory = new Map() as Memory },
): AsyncGenerator<AtlasProgress, void> {
  const [refreshed] = readParts(run.context.store, run.connection.key, ['topics']);
  if (!refreshed?.syncedAt) {
    const { name } = run.connection;
    throw new ProblemError(
      refreshed?.problem ?? passingProblem('not-synced', `${name} has not been read yet.`, `Sync ${name}.`),
    );
  }
  const pending: Memory = new Map();
  const remember = () => {
    for (const [key, digest] of pending) memory.set(key, digest);
    pending.clear();
  };
  const push: Push = {
    ...run,
    dryRun,
    covers,
    terms: new Terms(run, dryRun, covers),
    isDue(key, state) {
      const digest = state === null ? NOTHING : hash('sha1', JSON.stringify(state), 'base64');
      pending.set(key, digest);
      return reach.verify || memory.get(key) !== digest;
    },
    pushed: (prefix) =>
      [...memory].flatMap(([key, digest]) =>
        key.startsWith(prefix) && digest !== NOTHING ? key.slice(prefix.length) : [],
      ),
  };
  async function* topics(step: string, all: string[]) {
    const names = [...new Set(all)].filter((name) => isTopicName(name) && isInScope(run, name));
    let done = 0;
    for (const group of topicGroups(names)) {
      yield progress(step, done, names.length);
      await pushTopics(push, group);
      remember();
      done += group.length;
      await yieldToEvents();
    }
  }

  const names = reach.topics === 'all' ? [...cachedTopicNames(run), ...push.pushed('topic ')] : reach.topics;
  yield* topics('Topics', names);
  const searches = reach.verify && reach.topics === 'all';
  if (searches) {
    const done = new Set(names);
    const listed = await allOf(listTopics(run));
    yield* topics(
      'Topics that only Atlas has',
      listed.filter((name) => !done.has(name)),
    );
  }
  if (reach.lineage) yield* pushLineage(push, searches);
  remember();
  const { terms } = push;
  const termsChanged = reach.terms && push.isDue('terms', [[...terms.own], [...terms.deleted]]);
  if (termsChanged) {
    yield progress('Terms');
    await terms.ensure(terms.own.keys());
  }
  if (termsChanged || terms.mayBeUnused) await terms.sweep();
  remember();
}
