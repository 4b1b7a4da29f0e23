// An import replaces all the tags of a resource. So each resource is sent back with what others gave it, and ours.
import type { TagChange } from '../../../../shared/contract/ranger.ts';
import { periodsOf } from '../snapshot.ts';
import { tagsOn, type ServiceTags, type Tag, type TaggedResource } from '../wire.ts';

/** The attribute that marks a tag as Headwater's. Ranger keeps it, so nothing here has to be remembered. */
export const MARK = 'headwater';
/** A tag that several resources share. */
const SHARED_OWNER = 1;
/** What Ranger gives each thing that it stores. */
const BOOKKEEPING = [
  'id',
  'guid',
  'version',
  'createTime',
  'updateTime',
  'createdBy',
  'updatedBy',
  'resourceSignature',
];

export interface Wish {
  mark: string;
  /** By topic, as Ranger spells them. */
  tags: Map<string, string[]>;
  /** Whether a tag of ours that is not wished for is to go. */
  removes(topic: string, tag: string): boolean;
}

export interface ResourceUpdate {
  resource: Omit<TaggedResource, 'id'>;
  tags: Tag[];
  changes: Omit<TagChange, 'policies'>[];
}

const without = <Fields extends object>(fields: Fields, keys: string[]) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key))) as Fields;

/** Null for a resource that is anything but one topic. */
function topicOf({ resourceElements: { topic, ...others } }: TaggedResource): string | null {
  const [name = null, second] = topic?.values ?? [];
  return second === undefined && !topic?.isExcludes && Object.keys(others).length === 0 ? name : null;
}

/**
 * Ranger lists equal tags as one, under the guid of any of them. Sent back, that guid would unlink the resource's
 * own tag, whereas without one it is matched by its type and attributes.
 */
const resent = (tag: Tag): Tag =>
  without(tag, tag.owner === SHARED_OWNER ? BOOKKEEPING.filter((key) => key !== 'guid') : BOOKKEEPING);

/** As Tagsync has it. Without a guid, Ranger matches a resource by its exact name and flags. */
const newResource = (topic: string): TaggedResource => ({
  id: -1,
  resourceElements: { topic: { values: [topic], isExcludes: false, isRecursive: true } },
});

/** The resources that must change. */
export function mergeTags(current: ServiceTags, { mark, tags: wished, removes }: Wish): ResourceUpdate[] {
  const isOurs = ({ attributes }: Tag) => attributes[MARK] === mark;
  const byTopic = Map.groupBy(current.serviceResources, topicOf);
  const topics = [...new Set([...wished.keys(), ...byTopic.keys()])].filter((topic) => topic !== null).sort();
  return topics.flatMap((topic) => {
    const [existing, wanted] = [byTopic.get(topic) ?? [], wished.get(topic) ?? []];
    const home =
      existing.find(({ resourceElements }) => resourceElements.topic?.isRecursive) ?? newResource(topic);
    const standing = existing
      .flatMap((each) => tagsOn(current, each))
      .filter((tag) => periodsOf(tag).length === 0);
    const missing = wanted.filter((type) => !standing.some((tag) => tag.type === type));
    return [...new Set([...existing, home])].flatMap((resource): ResourceUpdate | [] => {
      const before = resource.id < 0 ? [] : tagsOn(current, resource);
      const going = before.filter(
        (tag) => isOurs(tag) && !wanted.includes(tag.type) && removes(topic, tag.type),
      );
      const coming = resource === home ? missing : [];
      if (going.length + coming.length === 0) return [];
      return {
        resource: without(
          resource,
          BOOKKEEPING.filter((key) => key !== 'guid'),
        ),
        tags: [
          ...before.filter((tag) => !going.includes(tag)).map(resent),
          ...coming.map((type) => ({ type, attributes: { [MARK]: mark } })),
        ],
        changes: [
          ...going.map(({ type: tag }) => ({ topic, action: 'remove' as const, tag })),
          ...coming.map((tag) => ({ topic, action: 'add' as const, tag })),
        ],
      };
    });
  });
}

/** Ranger's ServiceTags. Its ids mean nothing outside it, and a resource with no tags is removed. */
export function importOf(serviceName: string, updates: ResourceUpdate[]) {
  const tags = updates.flatMap((update) => update.tags);
  const ids = new Map(tags.map((tag, id) => [tag, id]));
  const numbered = <Value>(values: Value[]) => Object.fromEntries(values.entries());
  return {
    op: 'add_or_update',
    serviceName,
    tagDefinitions: numbered(
      [...new Set(tags.map(({ type }) => type))].map((name) => ({ name, source: 'Headwater' })),
    ),
    tags: numbered(tags),
    serviceResources: updates.map(({ resource }, id) => ({ ...resource, id, serviceName })),
    resourceToTagIds: numbered(updates.map((update) => update.tags.map((tag) => ids.get(tag)))),
  };
}
