import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { inGroups } from '../../../shared/lists.ts';
import { fail, passingProblem, problem, ProblemError, toProblem } from '../../../shared/problem.ts';
import { MAX_PAGES, refuseEndlessList, sparse } from '../endpoints/answers.ts';
import { Entity, Header, listOf, qualifiedNameOf } from './wire.ts';

/** `path` is below the server's address. Any answer comes back, whatever its status. */
export type Transport = (
  call: { method: string; path: string; body?: object | undefined },
  signal: AbortSignal,
) => Promise<{ status: number; json: unknown }>;

export const AtlasCode = {
  UNKNOWN_GUID: '404-00-005',
  UNKNOWN_REFERENCE: '404-00-00A',
  UNKNOWN_CLASSIFICATION: '404-00-008',
  ALREADY_CLASSIFIED: '400-00-01A',
  NOT_CLASSIFIED: '400-00-06D',
  TYPE_EXISTS: '409-00-001',
  TYPE_LOCK: '500-00-005',
} as const;

/** Atlas will not take this request as it is. */
export class Rejected extends ProblemError {
  readonly atlasCode: string;

  constructor(status: number, atlasCode: string) {
    const why = atlasCode ? `ATLAS-${atlasCode}` : `HTTP ${status}`;
    super(
      problem(
        'atlas-refused',
        `Atlas refused it with ${why}.`,
        'Its application.log says what it objects to.',
      ),
    );
    this.atlasCode = atlasCode;
  }
}

const API = '/api/atlas/v2';
const SEARCH = '/search/basic';
const LOCK_PAUSES_MS = [200, 1000, 4000];
/** Proxies commonly refuse a request line of 8 KiB. */
const MAX_QUERY_LENGTH = 6000;
const PARALLEL_READS = 4;
const PAGE = 500;

const Failure = z.object({ errorCode: z.string().regex(/^ATLAS-\d{3}-\w{2}-\w{3}$/) });
const Entities = sparse({ entities: listOf(Entity) }, ['referredEntities']);
const Page = sparse({ entities: listOf(Header) }, ['queryType', 'searchParameters', 'approximateCount']);

/** No problem quotes an answer, which may repeat a value. */
function errorOf(status: number, atlasCode: string): ProblemError {
  if (status === 413 || (atlasCode && [400, 404, 409].includes(status)))
    return new Rejected(status, atlasCode);
  const answered = `Atlas answered ${atlasCode ? `ATLAS-${atlasCode}` : `HTTP ${status}`}.`;
  return new ProblemError(
    status === 401 || status === 419
      ? problem('atlas-login', 'Atlas refused the login.', 'Give it a user and a password that it knows.')
      : status === 403
        ? problem(
            'atlas-denied',
            'Atlas does not allow this user to do that.',
            'An import reads types and entities. A push also creates types, creates, updates and deletes entities, and adds and removes classifications and relationships.',
          )
        : status >= 500 || status === 429
          ? passingProblem('atlas-busy', answered, 'Look at its log. Of several servers, use the active one.')
          : problem(
              'atlas-address',
              answered,
              'Give its address without /api/atlas. Its port is 21000 by default.',
            ),
  );
}

/** Groups of values whose query is short enough. */
function inQueries(values: string[]): string[][] {
  const groups: string[][] = [];
  let length = Infinity;
  for (const value of new Set(values)) {
    const needs = encodeURIComponent(value).length + 30;
    if ((length += needs) > MAX_QUERY_LENGTH) {
      groups.push([]);
      length = needs;
    }
    groups.at(-1)?.push(value);
  }
  return groups;
}

async function inParallel<Item, Result>(items: Item[], read: (item: Item) => Promise<Result[]>) {
  const results: Result[][] = [];
  for (const some of inGroups(items, PARALLEL_READS)) results.push(...(await Promise.all(some.map(read))));
  return results.flat();
}

const guidQuery = (guids: string[]) => guids.map((guid) => `guid=${encodeURIComponent(guid)}`).join('&');

export class AtlasClient {
  readonly #transport: Transport;
  readonly #signal: AbortSignal;

  constructor(transport: Transport, signal: AbortSignal) {
    this.#transport = transport;
    this.#signal = signal;
  }

  /** A rejection with one of the `harmless` codes means that Atlas is as it should be. */
  async send(method: string, path: string, body?: object, harmless: string[] = []): Promise<unknown> {
    for (let tries = 0; ; tries++) {
      this.#signal.throwIfAborted();
      const { status, json } = await this.#exchange(method, path, body);
      if (status >= 200 && status < 300) return json;
      const code = Failure.safeParse(json).data?.errorCode.slice('ATLAS-'.length) ?? '';
      if (harmless.includes(code)) return undefined;
      const pauseMs = code === AtlasCode.TYPE_LOCK ? LOCK_PAUSES_MS[tries] : undefined;
      if (pauseMs === undefined) throw errorOf(status, code);
      await sleep(pauseMs, undefined, { signal: this.#signal });
    }
  }

  /** A socket that lay idle may have been closed by the server meanwhile. Only a read is safe to repeat. */
  async #exchange(method: string, path: string, body: object | undefined) {
    const once = () => this.#transport({ method, path: API + path, body }, this.#signal);
    const startedAt = performance.now();
    try {
      return await once();
    } catch (error) {
      const isRead = method === 'GET' || path === SEARCH;
      const failedAtOnce = performance.now() - startedAt < 1000;
      if (isRead && failedAtOnce && toProblem(error).code.endsWith('-unreachable')) return once();
      throw error;
    }
  }

  async ask<Shape extends z.ZodType>(shape: Shape, method: string, path: string, body?: object) {
    const answer = shape.safeParse(await this.send(method, path, body));
    if (answer.success) return answer.data;
    fail(
      'atlas-unexpected',
      'The server does not answer like Atlas.',
      'Give the address of Atlas 2 itself, not of a sign-in page.',
    );
  }

  /** The active entities with these qualified names. It asks the graph, which unlike the search is never behind. */
  async named(typeName: string, names: string[]): Promise<Map<string, Entity>> {
    const found = await inParallel(inQueries(names), async (group) => {
      const query = group.map((name, at) => `attr_${at}:qualifiedName=${encodeURIComponent(name)}`).join('&');
      const path = `/entity/bulk/uniqueAttribute/type/${typeName}?minExtInfo=true&${query}`;
      return (await this.ask(Entities, 'GET', path)).entities;
    });
    return new Map(found.filter(isActive).map((entity) => [qualifiedNameOf(entity), entity]));
  }

  /** The active ones among them. */
  async entities(guids: string[], { related = true } = {}): Promise<Map<string, Entity>> {
    const read = async (group: string[]): Promise<Entity[]> => {
      const path = `/entity/bulk?minExtInfo=true&ignoreRelationships=${!related}&${guidQuery(group)}`;
      try {
        return (await this.ask(Entities, 'GET', path)).entities;
      } catch (error) {
        // One purged entity fails the whole request.
        if (!(error instanceof Rejected && error.atlasCode === AtlasCode.UNKNOWN_GUID)) throw error;
        const half = group.length >> 1;
        return half === 0 ? [] : [...(await read(group.slice(0, half))), ...(await read(group.slice(half)))];
      }
    };
    const found = await inParallel(inQueries(guids), read);
    return new Map(found.filter(isActive).map((entity) => [entity.guid, entity]));
  }

  async remove(guids: string[]): Promise<void> {
    for (const group of inQueries(guids)) await this.send('DELETE', `/entity/bulk?${guidQuery(group)}`);
  }

  /** By the search index, which may be behind: that it misses an entity proves nothing. */
  search(typeName: string, attributes: string[] = []): AsyncGenerator<Header[]> {
    const query = {
      typeName,
      attributes,
      excludeDeletedEntities: true,
      sortBy: 'qualifiedName',
      limit: PAGE,
    };
    return pages(async (offset) => (await this.ask(Page, 'POST', SEARCH, { ...query, offset })).entities);
  }

  async list<Item extends z.ZodType<{ guid: string }>>(item: Item, path: string) {
    const read = (offset: number) => this.ask(z.array(item), 'GET', `${path}?limit=${PAGE}&offset=${offset}`);
    return allOf(pages(read));
  }
}

export async function allOf<Item>(paged: AsyncIterable<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of paged) items.push(...page);
  return items;
}

const isActive = ({ status }: Entity) => (status ?? 'ACTIVE') === 'ACTIVE';

/** A server may cap its pages, so only an empty one is the end. One that repeats itself is too. */
async function* pages<Item>(read: (offset: number) => Promise<Item[]>): AsyncGenerator<Item[]> {
  for (let count = 0, offset = 0, last = ''; count < MAX_PAGES; count++) {
    const page = await read(offset);
    const mark = JSON.stringify(page);
    if (page.length === 0 || mark === last) return;
    yield page;
    [offset, last] = [offset + page.length, mark];
  }
  refuseEndlessList('Atlas');
}
