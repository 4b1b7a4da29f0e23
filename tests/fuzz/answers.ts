// What other servers answer or send.
import { z } from 'zod';
import { parseActivity } from '../../main/engine/activity/event.ts';
import { readMarks } from '../../main/engine/atlas/marks.ts';
import { fieldPlacer, parseSchemaStem, tagFrom, termFrom } from '../../main/engine/atlas/names.ts';
import { stateConnector } from '../../main/engine/connect/statement.ts';
import { toState } from '../../main/engine/connect/read.ts';
import { retryAfterMs } from '../../main/engine/destinations/http.ts';
import { clientOf } from '../../main/engine/diagnosis/prometheus.ts';
import { stateLensesTopology } from '../../main/engine/documents/lenses-topology.ts';
import { Description } from '../../main/engine/flink/description.ts';
import { rootCause } from '../../main/engine/flink/rest.ts';
import { parseJson } from '../../main/engine/formats/parse-json.ts';
import { Message, readMessage } from '../../main/engine/inbound/monte-carlo/message.ts';
import { loads, repr } from '../../main/engine/inbound/monte-carlo/python-json.ts';
import { urlencode } from '../../main/engine/inbound/monte-carlo/signature.ts';
import { isDefaultClientId, readId } from '../../main/engine/producers/attribution/naming.ts';
import { fitsAddress, fitsPattern } from '../../main/engine/ranger/policy/match.ts';
import { isInForce } from '../../main/engine/ranger/policy/schedule.ts';
import { readFiles } from '../../main/engine/ranger/read-files.ts';
import { Schedule } from '../../main/engine/ranger/wire.ts';
import { fieldsOf, Mapping } from '../../main/engine/stores/elasticsearch/mappings.ts';
import { traceView } from '../../main/engine/stores/postgres/view-columns.ts';
import { parseBody } from '../../main/service/body.ts';
import { Refusal } from '../../main/service/errors.ts';
import { kafkaId } from '../../shared/ids.ts';
import { fail } from '../../shared/problem.ts';
import { ofText, type Parser } from './harness.ts';

const misfit = () => fail('endpoint-unexpected', 'It has another shape.', 'Check the address.');

/** As an HTTP answer is read: its shape is checked before it is used. */
export const ofAnswer = <Shape extends z.ZodType>(shape: Shape, read: (answer: z.output<Shape>) => unknown) =>
  ofText((text) => read(shape.safeParse(parseJson(text)).data ?? misfit()));

const Texts = z.record(z.string(), z.string());
const topics = {
  names: new Set(['orders', 'cdc.public.users']),
  idOf: (name: string) => kafkaId('c', 'topic', name),
};
const TRACE = 'org.a.ConnectException: failed\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: no\n';
const TRANSFORMS = {
  transforms: 'a,b,c',
  'transforms.a.type': 'org.apache.kafka.connect.transforms.RegexRouter',
  'transforms.a.regex': '(.*)s',
  'transforms.a.replacement': '$1',
  'transforms.b.type': 'org.apache.kafka.connect.transforms.ReplaceField$Value',
  'transforms.b.renames': 'a:b,c:d',
  'transforms.c.type': 'org.apache.kafka.connect.transforms.MaskField$Value',
  'transforms.c.fields': 'email',
};

export const ANSWER_PARSERS: Record<string, Parser> = {
  'a connector’s lineage': {
    samples: [
      {
        'connector.class': 'io.confluent.connect.jdbc.JdbcSinkConnector',
        'connection.url': 'jdbc:postgresql://db/shop',
        'topics.regex': 'ord.*',
        'table.name.format': 'a.${topic}',
        ...TRANSFORMS,
      },
      {
        'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
        'topic.prefix': 'cdc',
        'database.dbname': 'shop',
        'table.include.list': 'public\\.users',
        'column.exclude.list': 'public.users.ssn',
      },
      {
        'connector.class': 'io.aiven.kafka.connect.s3.AivenKafkaConnectS3SinkConnector',
        topics: 'orders',
        'aws.s3.bucket.name': 'lake',
        'file.name.template': 'a/{{topic}}/{{partition}}',
      },
    ],
    parse: ofAnswer(Texts, (config) =>
      stateConnector(
        {
          name: 'a',
          type: config['connector.class']?.includes('Sink') ? 'sink' : 'source',
          config,
          tasks: [0],
          active: [...topics.names],
        },
        {
          worker: 'w',
          topics,
          changeTopics: new Set(),
          clusterIdAt: () => null,
          storeAt: () => null,
          teamNames: new Map(),
        },
      ),
    ),
  },
  'a stack trace of Connect or Flink': {
    samples: [TRACE],
    parse: ofText((trace) => [toState({ state: 'FAILED', trace }), rootCause([trace])]),
  },
  'a Flink job’s description': {
    samples: [
      {
        kind: 'filter',
        clusterId: 'c',
        sources: ['orders'],
        target: null,
        digest: '0123456789ab',
        routes: [{ from: 'value.a[]', to: 'value.b' }],
      },
    ],
    parse: ofAnswer(Description, () => {}),
  },
  'Prometheus’s labels': {
    samples: [{ resource: 'Produce, user="a%20b"', clientId: '"c\\:d"' }],
    parse: ofAnswer(Texts, clientOf),
  },
  'a search index’s mapping': {
    samples: [
      {
        _meta: { description: 'a' },
        properties: {
          'a.b': { type: 'text', fields: { raw: { type: 'keyword' } } },
          c: { properties: { d: { type: 'long' } } },
        },
      },
    ],
    parse: ofAnswer(Mapping, (mapping) => fieldsOf([mapping])),
  },
  'PostgreSQL’s tree of a view': {
    samples: [
      '({QUERY :rtable ({RANGETBLENTRY :rtekind 0 :relid 16400} {RANGETBLENTRY :rtekind 2 :joinaliasvars ({VAR :varno 1 :varattno 2 :varlevelsup 0})}) :targetList ({TARGETENTRY :resno 1 :resname a\\ b :expr {FUNCEXPR :funcid 870 :args ({VAR :varno 2 :varattno 1 :varlevelsup 0})}})})',
    ],
    parse: ofText((tree) => traceView(tree) ?? misfit()),
  },
  'Ranger’s policy file': {
    samples: [
      {
        serviceName: 'kafka',
        policies: [
          {
            id: 1,
            name: 'a',
            resources: { topic: { values: ['orders*'] } },
            policyItems: [
              {
                users: ['ana'],
                accesses: [{ type: 'consume', isAllowed: true }],
                conditions: [{ type: 'ip-range', values: ['10.*'] }],
              },
            ],
            validitySchedules: [{ startTime: '2026/01/01 00:00:00' }],
          },
        ],
        securityZones: {},
        serviceConfig: { a: 'b' },
      },
    ],
    parse: ofText((text) => readFiles([{ name: 'kafka.json', text }], null)),
  },
  'a Ranger policy’s schedule': {
    samples: [{ startTime: '2026/01/01 00:00:00', endTime: '2027/1/1 0:0:0', timeZone: 'GMT+02:00' }],
    parse: ofAnswer(Schedule, (schedule) => isInForce([schedule], 0, 'a policy')),
  },
  'a Ranger policy’s names and addresses': {
    samples: ['10.1.*.*', 'fe80:*:*', 'ord?rs.{USER}*'],
    parse: ofText((text) => [
      fitsAddress([text], '10.1.0.7'),
      fitsPattern({ values: [text], isExcludes: false }, 'orders.ana', 'ana', {
        wildCard: true,
        ignoreCase: true,
      }),
    ]),
  },
  'the name of a schema in Atlas': {
    samples: ['orders-value/shop.order@v3'],
    parse: ofText((text) => parseSchemaStem(text) ?? misfit()),
  },
  'the names and marks of Atlas': {
    samples: ['items.Item.sku', 'gdpr_2d_art6', 'a%2Eb%40c', 'created,tag:PII'],
    parse: ofText((text) => [
      fieldPlacer(['value.items[].sku', 'value.email'])('value', text),
      tagFrom(text),
      termFrom(text),
      readMarks({ headwater_0123abcd: text, [text]: 'a' }),
    ]),
  },
  'a Retry-After header': {
    samples: ['1.5', 'Sun, 01 Mar 2026 09:30:00 GMT'],
    parse: ofText((text) => retryAfterMs(text, 0)),
  },
  'a client’s id': {
    samples: ['billing-tx-1-2', 'a-0f8fad5b-d9cb-469f-a165-70867728950e-StreamThread-1-0_1-producer'],
    parse: ofText((text) => [readId(text), isDefaultClientId(text)]),
  },
  'an event of the activity log': {
    samples: [
      {
        id: 'a',
        source: 'headwater://user/ana',
        time: '2026-03-01T09:30:00Z',
        data: { action: 'a', outcome: 'done', steps: [{ what: 'a', before: 'b', after: null }] },
      },
    ],
    // It is stored only if it is JSON.
    parse: ofText((text) => (parseJson(text) === undefined ? null : parseActivity(text)) ?? misfit()),
  },
  'a Lenses topology': {
    samples: [
      {
        appName: 'a',
        nodes: [
          { name: 'orders', type: 'TOPIC', parents: [] },
          { name: 's', type: 'SELECT', parents: ['orders'] },
          { name: 'out', type: 'TOPIC', parents: ['s'] },
        ],
      },
    ],
    parse: ofText((text) => stateLensesTopology('key', parseJson(text), topics) ?? misfit()),
  },
  'a Monte Carlo webhook': {
    samples: [
      {
        type: 'open_freshness_incident',
        payload: {
          incident_id: 'a',
          url: 'https://mc.example/a',
          group_id: 'db:prod',
          owner: 'ana',
          event_list: [{ table_name: 'orders', event_details: 'late', score: 1e-7 }],
        },
      },
    ],
    parse(bytes) {
      const body = loads(bytes.toString()) ?? misfit();
      repr(body);
      urlencode(body);
      ofAnswer(Message, (message) => readMessage(message, {}))(bytes);
    },
  },
  'a request’s body': {
    samples: [{ events: [{ subject: 'app://a', value: 1.5 }] }],
    parse(bytes) {
      try {
        parseBody(bytes, 64);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        fail('refused', error.message, 'The answer says how.');
      }
    },
  },
};
