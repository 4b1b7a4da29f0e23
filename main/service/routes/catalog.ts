import { z } from 'zod';
import { Direction } from '../../../shared/contract/lineage.ts';
import {
  EntityName,
  EntityView,
  HistoryPage,
  LineageView,
  SearchPage,
  type Reader,
} from '../../../shared/contract/tenant.ts';
import { failure } from '../errors.ts';
import type { Caller, Routes } from './routes.ts';

const whole = (least: number, most: number) => z.coerce.number().int().min(least).max(most);

const paging = {
  limit: whole(1, 1000).default(100),
  offset: whole(0, 1_000_000).default(0).describe('The `next` of the page before'),
};
const params = z.object({ entity: EntityName });
const UNKNOWN = { 404: failure('The entity is not known, or the token is barred from it') };

const current = z.boolean().describe('False if Kafka is away, so that recent changes may be missing');

export const catalogRoutes: Routes = (app, { call }) => {
  const config = { role: 'viewer' } as const;
  const tags = ['Catalog'];

  /** Waits for the cache first, so that a client reads what it has just written, on any instance. */
  async function read<View>({ cluster, barredTags }: Caller, look: (reader: Reader) => Promise<View>) {
    const freshness = await call('intake.caughtUp', { cluster });
    return { ...(await look({ cluster, barredTags })), current: freshness.current };
  }

  app.get(
    '/api/v1/search',
    {
      config,
      schema: {
        tags,
        operationId: 'search',
        summary: 'Search names and metadata',
        querystring: z.strictObject({
          q: z
            .string()
            .max(1000)
            .default('')
            .describe('Words, and filters such as `tag:PII` or `kind:topic`'),
          ...paging,
        }),
        response: { 200: SearchPage.extend({ current }) },
      },
    },
    ({ caller, query: { q, ...page } }) =>
      read(caller, (reader) => call('tenant.search', { ...page, query: q, ...reader })),
  );

  app.get(
    '/api/v1/entities/:entity',
    {
      config,
      schema: {
        tags,
        operationId: 'getEntity',
        summary: "Read an entity's metadata",
        params,
        response: { 200: EntityView.extend({ current }), ...UNKNOWN },
      },
    },
    ({ caller, params: { entity } }) =>
      read(caller, (reader) => call('tenant.entity', { entity, ...reader })),
  );

  app.get(
    '/api/v1/entities/:entity/history',
    {
      config,
      schema: {
        tags,
        operationId: 'getHistory',
        summary: 'List the decisions about an entity, newest first',
        params,
        querystring: z.strictObject(paging),
        response: { 200: HistoryPage.extend({ current }), ...UNKNOWN },
      },
    },
    ({ caller, params: { entity }, query }) =>
      read(caller, (reader) => call('tenant.history', { ...query, entity, ...reader })),
  );

  app.get(
    '/api/v1/lineage',
    {
      config,
      schema: {
        tags,
        operationId: 'getLineage',
        summary: 'Read what is upstream and downstream of an entity',
        querystring: z.strictObject({
          entity: EntityName,
          direction: Direction.default('both'),
          depth: whole(1, 1000).optional().describe('Steps from the entity. By default, to the end.'),
          limit: whole(1, 10_000).default(1000).describe('The most nodes, nearest first'),
        }),
        response: { 200: LineageView.extend({ current }), ...UNKNOWN },
      },
    },
    ({ caller, query }) => read(caller, (reader) => call('tenant.lineage', { ...query, ...reader })),
  );
};
