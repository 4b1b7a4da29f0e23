// The stand-in's tags. It imports them as Ranger's ServiceTagsProcessor does.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

type Json = Record<string, any>;
interface Stored {
  service: string;
  resource: Json;
  tags: Json[];
}

const signatureOf = ({ resourceElements }: Json) =>
  JSON.stringify(
    Object.entries<Json>(resourceElements)
      .sort()
      .map(([key, each]) => [
        key,
        each.values.toSorted(),
        each.isExcludes ?? false,
        each.isRecursive ?? false,
      ]),
  );
const isMatch = (a: Json, b: Json) =>
  a.type === b.type && isDeepStrictEqual(a.attributes ?? {}, b.attributes ?? {});

export class TagStore {
  #stored: Stored[] = [];
  #lastId = 0;
  readonly #definitions = new Set<string>();

  #find(service: string, resource: Json): Stored | undefined {
    return (
      this.#stored.find((each) => each.resource.guid === resource.guid) ??
      this.#stored.find(
        (each) => each.service === service && signatureOf(each.resource) === signatureOf(resource),
      )
    );
  }

  /** A guid that belongs to another resource's tag is found, and so not created, but never linked here. */
  #retag(stored: Stored, incoming: Json[]): void {
    stored.tags = incoming.flatMap((tag) => {
      if (!this.#definitions.has(tag.type)) throw new Error(`No TagDefinition found with name :${tag.type}`);
      const byGuid = this.#stored.flatMap(({ tags }) => tags).find(({ guid }) => guid === tag.guid);
      if (byGuid && !stored.tags.includes(byGuid)) return [];
      const { id = ++this.#lastId, guid = tag.guid ?? randomUUID() } =
        byGuid ?? stored.tags.find((each) => isMatch(each, tag)) ?? {};
      return { owner: 0, ...tag, id, guid };
    });
  }

  /** An op that it does not know is ignored. */
  import({ op = 'add_or_update', serviceName: service, serviceResources = [], ...rest }: Json): void {
    const resources = serviceResources as Json[];
    const drop = (isGoing: (each: Stored) => boolean) =>
      (this.#stored = this.#stored.filter((each) => !isGoing(each)));
    if (op === 'delete') drop((each) => resources.some((resource) => this.#find(service, resource) === each));
    if (op === 'replace')
      drop((each) => each.service === service && !resources.some(({ guid }) => guid === each.resource.guid));
    if (op !== 'add_or_update' && op !== 'replace') return;
    for (const { name } of Object.values<Json>(rest.tagDefinitions ?? {})) this.#definitions.add(name);
    for (const resource of resources) {
      const stored = this.#find(service, resource) ?? { service, resource: {} as Json, tags: [] };
      const { id = ++this.#lastId, guid = resource.guid ?? randomUUID() } = stored.resource;
      stored.resource = { ...resource, id, guid };
      if (!this.#stored.includes(stored)) this.#stored.push(stored);
      const tagIds = rest.resourceToTagIds?.[resource.id] as number[] | undefined;
      if (tagIds)
        this.#retag(
          stored,
          tagIds.flatMap((tagId) => rest.tags?.[tagId] ?? []),
        );
      if (tagIds?.length === 0) drop((each) => each === stored);
    }
  }

  /** Equal tags are listed once, as the first of them. */
  download(serviceName: string): Json {
    const own = this.#stored.filter(({ service }) => service === serviceName);
    const all = own.flatMap(({ tags }) => tags);
    const first = (tag: Json) =>
      all.find(
        (each) => isMatch(each, tag) && isDeepStrictEqual(each.validityPeriods, tag.validityPeriods),
      ) as Json;
    return {
      op: 'set',
      serviceName,
      tagVersion: this.#lastId,
      tags: Object.fromEntries(all.map(first).map((tag) => [tag.id, tag])),
      serviceResources: own.map(({ resource }) => resource),
      resourceToTagIds: Object.fromEntries(
        own.map(({ resource, tags }) => [resource.id, tags.map((tag) => first(tag).id)]),
      ),
    };
  }

  /** What Tagsync sends for these topics of Atlas's. A full sync is a `replace`. */
  tagsync(op: 'add_or_update' | 'replace', topics: Record<string, Json[]>, serviceName = 'prod_kafka'): void {
    const tags = Object.values(topics).flat();
    this.import({
      op,
      serviceName,
      tagDefinitions: tags.map(({ type }) => ({ name: type })),
      tags,
      serviceResources: Object.keys(topics).map((name, id) => ({
        id,
        guid: `atlas-${name}`,
        resourceElements: { topic: { values: [name], isRecursive: true } },
      })),
      resourceToTagIds: Object.values(topics).map((own) => own.map((tag) => tags.indexOf(tag))),
    });
  }

  on(topic: string): Json[] {
    return this.#stored.flatMap(({ resource, tags }) =>
      resource.resourceElements.topic?.values[0] === topic ? tags : [],
    );
  }

  typesOn(topic: string): string[] {
    return this.on(topic)
      .map(({ type }) => type as string)
      .sort();
  }
}
