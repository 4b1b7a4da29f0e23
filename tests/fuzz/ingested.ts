// Logs and documents, which the engine tells apart by their content.
import { Connections } from '../../main/engine/clusters/connections.ts';
import { planLensesApp } from '../../main/engine/inbound/lenses-plan.ts';
import { LensesApp } from '../../shared/contract/inbound-bodies.ts';
import { evidenceOf } from '../support/evidence.ts';
import { openLaptop } from '../support/laptop.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { ofAnswer } from './answers.ts';
import { ofText, type Parser } from './harness.ts';
import type { Sample } from './mutations.ts';

/** Ingests into a real database. `app` is the application that the user says the text is about. */
export async function openIngester(app: string | null) {
  const laptop = openLaptop();
  await recordCluster(laptop, 'prod', { topics: { orders: {} } });
  const { signal } = new AbortController();
  return ofText((text) =>
    Array.fromAsync(laptop.engine.stream('ingest.text', { cluster: 'prod', text, app }, signal)),
  );
}

const LENSES_APP = {
  name: 'billing',
  metadata: { version: 1, owner: 'payments', appType: 'KafkaStreams', tags: ['PII'] },
  input: [{ name: 'orders' }],
  output: ['postgres://shop/db.public.orders'],
  runners: [{ url: 'http://billing.invalid/health', name: 'a', healthCheckInterval: '30s' }],
  groups: ['billing*'],
};

/** The service answers a body of another shape before it is planned. */
export async function openLenses(): Promise<Parser> {
  const laptop = openLaptop();
  await recordCluster(laptop, 'prod', { topics: { orders: {} } });
  const { store } = evidenceOf(laptop);
  const connection = new Connections(store).choose('prod');
  return {
    samples: [LENSES_APP],
    parse: ofAnswer(LensesApp, (app) => planLensesApp(store, connection, app, 'update')),
  };
}

const REQUEST = {
  requestHeader: { requestApiKey: 0, requestApiVersion: 9, clientId: 'billing' },
  request: {
    acks: 1,
    transactionalId: 'a',
    topicData: [{ name: 'orders', partitionData: [{ index: 0, recordsSizeInBytes: 9 }] }],
  },
  response: {
    responses: [{ name: 'orders', partitionResponses: [{ index: 0, errorCode: 0, baseOffset: 5 }] }],
  },
  connection: '10.0.0.1:9092-10.0.0.7:5000-1',
  principal: 'User:ana',
  throttleTimeMs: 3,
  clientInformation: { softwareName: 'java', softwareVersion: '4' },
};
const DECISION =
  'Principal = User:ana is Denied operation = READ from host = 10.0.0.7 on resource = Topic:LITERAL:orders for request = Fetch with resourceRefCount = 1 (kafka.authorizer.logger)';
const RANGER = {
  repo: 'kafka',
  reqUser: 'ana',
  evtTime: '2026-01-05 00:00:01.000',
  access: 'consume',
  resource: 'orders',
  resType: 'topic',
  result: 1,
  cliIP: '10.0.0.7',
  id: 'a',
  event_count: 2,
};
const ORDERS = { namespace: 'kafka://kafka.invalid:9092', name: 'orders' };

export const INGESTED: Record<string, Sample[]> = {
  'a request log': [
    `[2026-01-05 00:00:01,000] DEBUG Completed request:${JSON.stringify(REQUEST)} (kafka.request.logger)\n`,
    REQUEST,
  ],
  'an authorizer log': [
    `[2026-01-05 00:00:01,000] INFO ${DECISION}\n`,
    { instant: { epochSecond: 1767571200, nanoOfSecond: 5 }, level: 'INFO', message: DECISION },
  ],
  'Ranger’s audit events': [RANGER, [{ _source: RANGER }]],
  'a Streams topology': [
    'Topologies:\n Sub-topology: 0\n  Source: S (topics: [orders])\n   --> P\n  Processor: P (stores: [a])\n   --> K\n   <-- S\n  Sink: K (topic: out)\n   <-- P\n  Source: R (topics: ord.*)\n',
  ],
  OpenLineage: [
    {
      eventTime: '2026-01-05T00:00:00Z',
      job: {
        namespace: 'spark://a@b',
        name: 'load',
        facets: { ownership: { owners: [{ name: 'team:a' }] } },
      },
      inputs: [ORDERS],
      outputs: [
        {
          namespace: 'postgres://db:5432',
          name: 'shop.public.orders',
          facets: {
            columnLineage: {
              fields: {
                id: { inputFields: [{ ...ORDERS, field: 'id', transformations: [{ masking: true }] }] },
              },
            },
          },
        },
      ],
    },
  ],
  AsyncAPI: [
    {
      asyncapi: '3.0.0',
      info: { title: 'billing', version: 1 },
      channels: { a: { address: 'ord{x}{y}', parameters: { x: { enum: ['e'] } } } },
      operations: {
        b: { action: 'send', channel: { $ref: '#/channels/a' }, bindings: { kafka: { groupId: 'g' } } },
      },
    },
    'asyncapi: 2.6.0\ninfo: &a\n  title: billing\nchannels:\n  orders:\n    <<: *a\n    publish: {}\n',
  ],
  Backstage: [
    {
      apiVersion: 'backstage.io/v1alpha1',
      kind: 'Component',
      metadata: {
        name: 'billing',
        tags: ['a'],
        annotations: { 'kafka.apache.org/consumer-groups': 'prod/a' },
      },
      spec: { owner: 'group:default/a', providesApis: ['default/b'] },
    },
    'apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: a}\nspec:\n  providesApis: [b]\n---\nkind: API\nmetadata: {name: b}\nspec:\n  type: asyncapi\n  definition: |\n    asyncapi: 2.0.0\n',
  ],
};
