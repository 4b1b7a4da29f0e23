import { z } from 'zod';
import type { DatasetType } from '../../../../shared/contract/stores.ts';
import { plural } from '../../../../shared/format.ts';
import { attempt, ProblemError, unwrap } from '../../../../shared/problem.ts';
import { indexId } from '../../../../shared/store-ids.ts';
import type { Context } from '../../context.ts';
import { feeds, sumOf, type Catalog, type FoundDataset } from '../catalog.ts';
import type { Reachable } from '../secrets.ts';
import { fieldsOf, Mapping } from './mappings.ts';
import { searchClient, type Get } from './request.ts';

const Root = z.object({
  version: z.object({ number: z.string().max(80), distribution: z.string().optional() }),
});
const Named = z.object({ name: z.string() });
const Resolved = z.object({
  indices: z.array(
    Named.extend({ attributes: z.array(z.string()).default([]), data_stream: z.string().optional() }),
  ),
  aliases: z.array(Named.extend({ indices: z.array(z.string()) })),
  data_streams: z.array(Named.extend({ backing_indices: z.array(z.string()) })),
});
const Mappings = z.record(z.string(), z.object({ mappings: Mapping.default({}) }));
const Figures = z.object({
  docs: z.object({ count: z.number() }).optional(),
  store: z.object({ size_in_bytes: z.number() }).optional(),
});
const Stats = z.object({ indices: z.record(z.string(), z.object({ primaries: Figures })).default({}) });

const METADATA = 'view_index_metadata';
/** A request's first line may take 4 KiB, and a thousand mappings would not fit in one answer. */
const MAX_NAMES_LENGTH = 2000;

const isSystem = (name: string) => /^(\.|security-auditlog-|top_queries-)/.test(name);

async function readMappings(get: Get, names: string[]): Promise<Map<string, Mapping>> {
  const batches: string[] = [];
  for (const name of names.map(encodeURIComponent)) {
    const last = batches.at(-1);
    if (last && last.length + name.length < MAX_NAMES_LENGTH) batches[batches.length - 1] += `,${name}`;
    else batches.push(name);
  }
  const mappings = new Map<string, Mapping>();
  for (const batch of batches) {
    const answer = await get(`/${batch}/_mapping?ignore_unavailable=true`, Mappings, METADATA);
    for (const [name, each] of Object.entries(answer)) mappings.set(name, each.mappings);
  }
  return mappings;
}

export async function readIndexes(context: Context, store: Reachable, signal: AbortSignal): Promise<Catalog> {
  const get = await searchClient(context, store, signal);
  const gaps: string[] = [];
  /** The names and the mappings need no `monitor` privilege, so a login without it still gets those. */
  async function ifAllowed<Shape extends z.ZodType>(path: string, shape: Shape, lacking: string) {
    const reply = await attempt(() => get(path, shape, 'monitor'));
    if (reply.ok || reply.problem.code !== 'store-denied') return unwrap(reply);
    gaps.push(`${lacking} unknown: the login lacks the monitor privilege.`);
    return null;
  }
  const root = await ifAllowed('/', Root, 'The version is');
  const resolved = await get('/_resolve/index/*?expand_wildcards=open,closed', Resolved, METADATA).catch(
    (error: unknown) => {
      if (
        !(error instanceof ProblemError) ||
        !/^[0-6]\.|^7\.[0-8]\./.test(root?.version.number ?? '') ||
        root?.version.distribution
      )
        throw error;
      throw new ProblemError({ ...error.problem, remedy: 'Elasticsearch must be 7.9 or newer.' });
    },
  );
  const indexes = resolved.indices.filter(
    ({ name, attributes, data_stream: stream }) =>
      !isSystem(name) && !stream && !attributes.includes('hidden') && !attributes.includes('system'),
  );
  const streams = resolved.data_streams.filter(({ name }) => !isSystem(name));
  const behind = new Map([
    ...indexes.map(({ name }): [string, string[]] => [name, [name]]),
    ...streams.map((each): [string, string[]] => [each.name, each.backing_indices]),
  ]);
  const aliases = resolved.aliases.filter(
    ({ name, indices }) => !isSystem(name) && indices.some((each) => behind.has(each)),
  );
  const mappings = await readMappings(get, [...behind.keys()]);
  const stats = await ifAllowed(
    '/_stats/docs,store?expand_wildcards=open,hidden&filter_path=indices.*.primaries.docs.count,indices.*.primaries.store.size_in_bytes',
    Stats,
    'Documents and sizes are',
  );
  const figures = new Map(Object.entries(stats?.indices ?? {}));

  function toDataset(name: string, type: DatasetType, members: string[]): FoundDataset {
    const known = members.flatMap((each) => mappings.get(each) ?? []);
    // An alias may filter, so its indexes' figures are not its own.
    const total = (figure: (of: z.infer<typeof Figures>) => number | undefined) =>
      type === 'alias'
        ? null
        : sumOf(members.map((each) => figure(figures.get(each)?.primaries ?? {}) ?? null));
    return {
      id: indexId(store.name, name),
      facts: {
        type,
        label: name,
        schema: null,
        relation: name,
        comment: (type !== 'alias' && known.at(-1)?._meta?.description) || null,
        rows: total(({ docs }) => docs?.count),
        sizeBytes: total((each) => each.store?.size_in_bytes),
        ownerRole: null,
        rowSecurity: false,
      },
      fields: fieldsOf(known),
      grants: null,
    };
  }

  const product = root?.version.distribution === 'opensearch' ? 'OpenSearch' : 'Elasticsearch';
  return {
    summary: [
      root && `${product} ${root.version.number}`,
      plural(indexes.length, 'index', 'indexes'),
      aliases.length > 0 && plural(aliases.length, 'alias', 'aliases'),
      streams.length > 0 && plural(streams.length, 'data stream'),
    ]
      .filter(Boolean)
      .join(', '),
    gaps,
    datasets: [
      ...indexes.map(({ name }) => toDataset(name, 'index', [name])),
      ...streams.map((each) => toDataset(each.name, 'data-stream', each.backing_indices)),
      ...aliases.map(({ name, indices }) =>
        toDataset(
          name,
          'alias',
          indices.flatMap((each) => behind.get(each) ?? each),
        ),
      ),
    ],
    schemas: [],
    roles: null,
    lineage: aliases.flatMap(({ name, indices }) =>
      indices
        .filter((each) => behind.has(each))
        .map((each) => feeds(indexId(store.name, each), indexId(store.name, name), { fields: 'same' })),
    ),
  };
}
