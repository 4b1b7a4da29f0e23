// A stand-in for Apache Atlas 2, written from its source. It needs neither vitest nor Playwright, so both can use it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { AtlasGlossaries } from './atlas-glossary.ts';
import { AtlasGraph } from './atlas-graph.ts';
import { AtlasError, refuse } from './atlas-types.ts';

export const ATLAS_LOGIN = { username: 'admin', password: 'atlas-s3cret' };
/** Low, so that a few entities need several pages. */
const MAX_PAGE = 3;
const MAX_HEADER_BYTES = 8192;

export interface AtlasRequest {
  method: string;
  /** Below /api/atlas/v2, without its query. */
  path: string;
  body: any;
}

/** An error's code, a status with plain text, or nothing to go on as usual. */
type Fault = (request: AtlasRequest) => string | number | undefined | Promise<string | number | undefined>;

export interface AtlasOptions {
  /** Given the records for ATLAS_ENTITIES, in order, before the request that caused them is answered. */
  notify?: (records: string[]) => Promise<unknown>;
  maxPage?: number;
}

/** The records that carry one notification. */
export function atlasRecords(message: object, { gzip = false, parts = 1 } = {}): string[] {
  const base = {
    version: { version: '1.0.0' },
    msgCompressionKind: 'NONE',
    msgSplitIdx: 1,
    msgSplitCount: 1,
  };
  const whole = JSON.stringify({ ...base, msgCreatedBy: 'atlas', msgCreationTime: Date.now(), message });
  if (!gzip && parts === 1) return [whole];
  const packed = (gzip ? gzipSync(whole) : Buffer.from(whole)).toString('base64');
  const outer = {
    ...base,
    msgId: randomUUID(),
    msgCompressionKind: gzip ? 'GZIP' : 'NONE',
    msgSplitCount: parts,
  };
  const size = Math.ceil(packed.length / parts);
  return Array.from({ length: parts }, (_, at) =>
    JSON.stringify({
      ...outer,
      msgSplitIdx: parts > 1 ? at : 1,
      message: packed.slice(at * size, (at + 1) * size),
    }),
  );
}

type Handler = (parts: string[], query: URLSearchParams, body: any) => unknown;

function routesOf(graph: AtlasGraph, glossaries: AtlasGlossaries, maxPage: number): Record<string, Handler> {
  const page = <Item>(items: Item[], limit: unknown, offset: unknown) =>
    items
      .slice(Number(offset ?? 0))
      .slice(0, Number(limit ?? -1) < 0 ? undefined : Math.min(Number(limit), maxPage));
  const paged = (items: unknown[], query: URLSearchParams) =>
    page(items, query.get('limit'), query.get('offset'));
  const some = (entities: unknown[]) => (entities.length > 0 ? { entities } : {});
  const named = (type: string, query: URLSearchParams) =>
    graph.byName(type, query.get('attr:qualifiedName') ?? '');
  return {
    'GET /types/typedefs': () => graph.types.defs,
    'POST /types/typedefs': (_, __, body) => (graph.types.create(body), body),
    'POST /entity': (_, __, { entity }) => graph.upsert([entity]),
    'POST /entity/bulk': (_, __, { entities }) => graph.upsert(entities),
    'GET /entity/bulk': (_, query) =>
      some(
        query
          .getAll('guid')
          .map((guid) => graph.entity(graph.byGuid(guid), query.get('ignoreRelationships') !== 'true')),
      ),
    'DELETE /entity/bulk': (_, query) => graph.remove(query.getAll('guid')),
    'GET /entity/guid/*': ([guid]) => ({ entity: graph.entity(graph.byGuid(guid!)) }),
    'DELETE /entity/guid/*': (guids) => graph.remove(guids),
    'GET /entity/uniqueAttribute/type/*': ([type], query) => ({
      entity: graph.entity(named(type!, query) ?? refuse('404-00-009', 'Instance does not exist')),
    }),
    'GET /entity/bulk/uniqueAttribute/type/*': ([type], query) =>
      some(
        [...query]
          .flatMap(([key, name]) => (/^attr_\d+:qualifiedName$/.test(key) && graph.byName(type!, name)) || [])
          .map((vertex) => graph.entity(vertex)),
      ),
    'POST /entity/bulk/classification': (_, __, { entityGuids, classification }) =>
      graph.classify(entityGuids, classification),
    'POST /entity/guid/*/classifications': (guids, _, all: any[]) =>
      all.forEach((each) => graph.classify(guids, each)),
    'DELETE /entity/guid/*/classification/*': ([guid, name]) => graph.unclassify(guid!, name!),
    'POST /search/basic'(_, __, { typeName, excludeDeletedEntities, attributes, limit, offset }) {
      graph.types.def(typeName, 'entityDefs');
      const found = [...graph.vertices.values()].filter(
        (each) =>
          graph.types.ancestry(each.typeName).includes(typeName) &&
          !(excludeDeletedEntities && each.status === 'DELETED'),
      );
      return {
        queryType: 'BASIC',
        ...some(page(found, limit || 100, offset).map((each) => graph.header(each, attributes))),
      };
    },
    'GET /glossary': (_, query) => paged(glossaries.glossaries, query),
    'POST /glossary': (_, __, body) => glossaries.create(body),
    'POST /glossary/term': (_, __, body) => glossaries.createTerm(body),
    'GET /glossary/term/*': ([guid]) => glossaries.term(guid!),
    'PUT /glossary/term/*': ([guid], _, body) => glossaries.updateTerm(guid!, body),
    'DELETE /glossary/term/*': ([guid]) => glossaries.deleteTerm(guid!),
    'GET /glossary/*/terms': ([guid], query) => paged(glossaries.terms(guid), query),
    'POST /glossary/terms/*/assignedEntities': ([guid], _, body) => glossaries.assign(guid!, body),
    'PUT /glossary/terms/*/assignedEntities': ([guid], _, body) => glossaries.unassign(guid!, body),
  };
}

export type TestAtlas = Awaited<ReturnType<typeof startAtlas>>;

/** On loopback. Call `stop` at the end. */
export async function startAtlas({ notify, maxPage = MAX_PAGE }: AtlasOptions = {}) {
  const unsent: string[] = [];
  let sending: Promise<unknown> = Promise.resolve();
  const flush = () => (sending = sending.then(() => unsent.length > 0 && notify?.(unsent.splice(0))));
  const graph = new AtlasGraph((message) => void (notify && unsent.push(...atlasRecords(message))));
  const glossaries = new AtlasGlossaries(graph);
  const routes = Object.entries(routesOf(graph, glossaries, maxPage)).map(
    ([route, handler]) => [new RegExp(`^${route.replaceAll('*', '([^/]+)')}$`), handler] as const,
  );
  const requests: AtlasRequest[] = [];
  const control = { fault: undefined as Fault | undefined };

  async function answer(incoming: IncomingMessage): Promise<[number, unknown?]> {
    const { method = '', headers } = incoming;
    const { pathname, searchParams } = new URL(incoming.url ?? '', 'http://atlas.invalid');
    const sent = await text(incoming);
    if (headers.authorization !== `Basic ${btoa(`${ATLAS_LOGIN.username}:${ATLAS_LOGIN.password}`)}`)
      return [headers['x-requested-with'] === 'XMLHttpRequest' ? 419 : 401];
    if (method !== 'GET' && /^(Mozilla|Opera|Chrome)/.test(headers['user-agent'] ?? ''))
      return [400, 'Missing header or invalid Header value for CSRF Vulnerability Protection'];
    if (pathname === '/api/atlas/admin/version') return [200, { Name: 'apache-atlas', Version: '2.5.0' }];
    if (!pathname.startsWith('/api/atlas/v2/')) return [404, 'Not Found'];
    if (sent && !headers['content-type']?.startsWith('application/json')) return [415];
    const request = {
      method,
      path: pathname.slice('/api/atlas/v2'.length),
      body: sent ? JSON.parse(sent) : undefined,
    };
    requests.push(structuredClone(request));
    const fault = await control.fault?.(request);
    if (typeof fault === 'number')
      return [fault, 'There was an error processing your request. It has been logged.'];
    if (fault) refuse(fault, 'As the test asked');
    for (const [pattern, handler] of routes) {
      const parts = pattern.exec(`${method} ${request.path}`)?.slice(1);
      if (!parts) continue;
      const result = handler(parts.map(decodeURIComponent), searchParams, request.body);
      await flush();
      return [result === undefined ? 204 : 200, result];
    }
    return [404, 'Not Found'];
  }

  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (incoming, response) => {
    const failed = (error: unknown): [number, unknown] =>
      error instanceof AtlasError
        ? [Number(error.code.slice(0, 3)), { errorCode: `ATLAS-${error.code}`, errorMessage: error.message }]
        : [500, `There was an error processing your request: ${String(error)}`];
    void answer(incoming)
      .catch(failed)
      .then(([status, body]) => {
        const isJson = typeof body === 'object';
        response.writeHead(status, { 'content-type': isJson ? 'application/json' : 'text/plain' });
        response.end(isJson ? JSON.stringify(body) : body);
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const find = (qualifiedName: string) =>
    [...graph.vertices.values()].findLast(({ attributes }) => attributes.qualifiedName === qualifiedName);
  const guidOf = (qualifiedName: string) => (find(qualifiedName) ?? refuse('404-00-009', qualifiedName)).guid;
  const refs = (names: string[]) => names.map((name) => ({ guid: guidOf(name) }));

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    graph,
    glossaries,
    requests,
    writes: () => requests.filter(({ method, path }) => method !== 'GET' && path !== '/search/basic'),
    failWith: (fault?: Fault) => void (control.fault = fault),
    /** The latest entity of that name, also a deleted one. */
    find,
    tagsOn: (qualifiedName: string) =>
      find(qualifiedName)
        ?.classifications.map(({ typeName }) => typeName as string)
        .sort(),
    linked: (qualifiedName: string, name: string): string[] =>
      graph
        .linked(graph.byGuid(guidOf(qualifiedName)), name)
        .map(({ attributes }) => attributes.qualifiedName)
        .sort(),
    /** What people and other tools do there. `flush` sends the notifications for it. */
    others: {
      flush,
      put(typeName: string, attributes: Record<string, unknown>, links: Record<string, string[]> = {}) {
        const relationshipAttributes = Object.fromEntries(
          Object.entries(links).map(([name, names]) => [name, refs(names)]),
        );
        graph.upsert([{ typeName, attributes, relationshipAttributes }]);
      },
      /** As Atlas's own Kafka importer writes it. */
      topic(topic: string, more: Record<string, unknown> = {}, links: Record<string, string[]> = {}) {
        const qualifiedName = `${topic.toLowerCase()}@primary`;
        this.put(
          'kafka_topic',
          { qualifiedName, name: topic, topic, uri: topic, description: topic, ...more },
          links,
        );
      },
      classify(qualifiedName: string, typeName: string) {
        if (!graph.types.defs.classificationDefs!.some(({ name }) => name === typeName))
          graph.types.create({ classificationDefs: [{ name: typeName }] });
        graph.classify([guidOf(qualifiedName)], { typeName });
      },
      unclassify: (qualifiedName: string, typeName: string) =>
        graph.unclassify(guidOf(qualifiedName), typeName),
      remove: (qualifiedName: string) => graph.remove([guidOf(qualifiedName)]),
      term(glossary: string, term: Record<string, unknown>, assignedTo: string[] = []) {
        const home =
          glossaries.glossaries.find(({ name }) => name === glossary) ??
          glossaries.create({ name: glossary });
        glossaries.assign(
          glossaries.createTerm({ ...term, anchor: { glossaryGuid: home.guid } }).guid,
          refs(assignedTo),
        );
      },
    },
    stop: () => void server.close().closeAllConnections(),
  };
}
