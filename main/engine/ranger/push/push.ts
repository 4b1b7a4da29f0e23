import { hash } from 'node:crypto';
import type { PushOptions, PushPlan } from '../../../../shared/contract/ranger.ts';
import { formatSome } from '../../../../shared/format.ts';
import { inGroups } from '../../../../shared/lists.ts';
import { passingProblem, ProblemError } from '../../../../shared/problem.ts';
import { visibleNames } from '../../access/reach.ts';
import type { Connection } from '../../clusters/connections.ts';
import { readParts } from '../../discovery/parts.ts';
import type { Store } from '../../store/store.ts';
import type { RangerClient } from '../client.ts';
import { readPolicies, readZones } from '../read-server.ts';
import type { Policy } from '../wire.ts';
import { approvalOf } from './approval.ts';
import { importOf, mergeTags, type ResourceUpdate, type Wish } from './merge.ts';
import { catalogTags, markOf } from './wanted.ts';

const RESOURCES_AT_ONCE = 200;

/** The Kafka service that tags go to. */
export interface PushTarget {
  service: string;
  hasTagService: boolean;
  tagPolicies: Policy[];
}

export interface PushScope extends PushOptions {
  /** By default, all. */
  topics?: string[];
  covers?: (subject: string) => boolean;
  withdraw?: boolean;
}

export interface Push {
  plan: PushPlan;
  wish: Wish;
  updates: ResourceUpdate[];
}

export async function readTarget(client: RangerClient, wanted: string | undefined): Promise<PushTarget> {
  const { name, tagService } = await client.kafkaService(wanted);
  const zones =
    (await readZones(client))?.filter(({ tagServices }) => tagServices.includes(tagService)) ?? [];
  const tagPolicies = tagService ? await readPolicies(client, tagService, zones) : [];
  return { service: name, hasTagService: tagService !== '', tagPolicies };
}

function caseWarnings(names: string[], changed: string[]): string[] {
  const twins = Map.groupBy(new Set([...names, ...changed]), (name) => name.toLowerCase());
  return [...new Set(changed.map((name) => name.toLowerCase()))].flatMap((key) => {
    const same = twins.get(key) ?? [];
    return same.length > 1
      ? `Ranger ignores letter case, so a tag on one of ${same.join(' and ')} holds for each.`
      : [];
  });
}

/** Reads Ranger's tags, and sets the catalog's against them. */
export async function planPush(
  store: Store,
  connection: Connection,
  client: RangerClient,
  { service, hasTagService, tagPolicies }: PushTarget,
  { tags: patterns, fieldTags, topics, covers = () => true, withdraw }: PushScope,
): Promise<Push> {
  const current = await client.tags(service);
  const { allows, spell, policiesOn } = approvalOf(patterns, tagPolicies, current);
  const counts = (subject: string) => !withdraw && (fieldTags || !subject.includes('#')) && covers(subject);
  const inCatalog = [...catalogTags(store, connection, { topics, counts })];
  // A name rule gives its tag only to a topic that has been seen.
  const isCatalogWhole = withdraw || readParts(store, connection.key, ['topics'])[0]?.state === 'ok';
  const asked = topics && new Set(topics);
  const isKnown = (topic: string) => (asked ? asked.has(topic) : isCatalogWhole);
  // Taking everything back must not leave behind just the tags that grant access.
  const mayRemove = (tag: string) => (withdraw === true && !patterns) || allows(tag);
  const wish: Wish = {
    mark: markOf(store, connection),
    tags: new Map(inCatalog.map(([topic, tags]) => [topic, [...new Set(tags.filter(allows).map(spell))]])),
    removes: (topic, tag) => isKnown(topic) && mayRemove(tag),
  };
  const updates = mergeTags(current, wish);
  const changes = updates
    .flatMap((each) => each.changes)
    .map((each) => ({ ...each, policies: policiesOn(each.tag) }));
  const withheld = [...new Set(inCatalog.flatMap(([, tags]) => tags.filter((tag) => !allows(tag))))].sort();
  const stranded = mergeTags(current, {
    mark: wish.mark,
    tags: new Map(inCatalog.map(([topic, tags]) => [topic, tags.map(spell)])),
    removes: (topic, tag) => isKnown(topic) && !mayRemove(tag),
  })
    .flatMap((each) => each.changes)
    .flatMap(({ action, tag, topic }) => (action === 'remove' ? `${tag} on ${topic}` : []));
  const warnings = [
    !hasTagService && `${service} has no tag service in Ranger, so tags change nobody's access yet.`,
    !patterns &&
      withheld.length > 0 &&
      `Not pushed, since a tag policy grants access by them: ${formatSome(withheld, 10)}. To push them, name the tags that may be pushed.`,
    !withdraw &&
      stranded.length > 0 &&
      `Pushed earlier and since removed here, but still in force in Ranger: ${formatSome(stranded, 10)}. To remove them, name them among the tags that may be pushed.`,
    !asked && !isCatalogWhole && 'No tag is removed, since the topics could not all be read.',
    ...caseWarnings(
      changes.length > 0 ? visibleNames(store, connection, 'topic') : [],
      changes.map(({ topic }) => topic),
    ),
  ].filter((warning) => warning !== false);
  const fingerprint = hash('sha256', JSON.stringify([service, changes])).slice(0, 12);
  return { plan: { cluster: connection.name, service, changes, warnings, fingerprint }, wish, updates };
}

/** Ranger answers 204 to an import that it ignores, so the tags are read back. */
export async function applyPush(
  client: RangerClient,
  { plan: { service }, wish, updates }: Push,
): Promise<void> {
  if (updates.length === 0) return;
  for (const some of inGroups(updates, RESOURCES_AT_ONCE)) await client.importTags(importOf(service, some));
  const left = mergeTags(await client.tags(service), wish).flatMap(({ changes }) => changes);
  if (left.length > 0)
    throw new ProblemError(
      passingProblem(
        'ranger-unconfirmed',
        `Ranger took the tags, but does not show them as sent on ${formatSome([...new Set(left.map(({ topic }) => topic))])}.`,
        "Tagsync may have written at the same time. Push again, or look at Ranger's admin log.",
      ),
    );
}
