// What people type, paste or keep in a file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { parseEntries } from '../../main/engine/apps/file.ts';
import { parseQuery } from '../../main/engine/catalog/query.ts';
import { parseConfig } from '../../main/engine/clusters/config/import.ts';
import { splitRegistryUrl } from '../../main/engine/clusters/registry-url.ts';
import { openMaterial } from '../../main/engine/clusters/tls/material.ts';
import { knownKeys } from '../../main/engine/clusters/tunnel/known-hosts.ts';
import { parseRawLine } from '../../main/engine/export/raw-line.ts';
import { translateQuery } from '../../main/engine/flink/filter-query.ts';
import { parseJson } from '../../main/engine/formats/parse-json.ts';
import { loadSchemaFile } from '../../main/engine/formats/schema-file.ts';
import { compilePattern } from '../../main/engine/glossary/patterns.ts';
import { normalizeAddresses } from '../../main/engine/kafka/address.ts';
import { splitInput } from '../../main/engine/produce/input.ts';
import { parseRecord } from '../../main/engine/produce/typed-record.ts';
import { parseCondition } from '../../main/engine/sql/parse.ts';
import { planQuery } from '../../main/engine/sql/plan-query.ts';
import { tidyAccess } from '../../main/engine/stores/address.ts';
import { KeptFile } from '../../main/engine/tokens/kept-file.ts';
import { TokenFile } from '../../main/engine/tokens/records.ts';
import { readRows } from '../../main/engine/transfer/read.ts';
import { readCells } from '../../main/engine/transfer/values.ts';
import { loadConfig } from '../../main/service/config-file.ts';
import {
  parseAddressMap,
  parseExtensions,
  splitDestination,
} from '../../shared/connections/connection-text.ts';
import { parseConnectorConfig } from '../../shared/connections/connector-config.ts';
import { canonicalId, parseId } from '../../shared/ids.ts';
import { parseLink } from '../../shared/links.ts';
import { fieldName, fromSqlPath } from '../../shared/metadata/field-paths.ts';
import { parseCheck, usualName } from '../../shared/metadata/quality-checks.ts';
import { instantOf } from '../../shared/parse-time.ts';
import { compareDecimals } from '../../shared/payloads/decimals.ts';
import { readPolicies } from '../../shared/policies/read-yaml.ts';
import { fail } from '../../shared/problem.ts';
import { nameInStore } from '../../shared/store-ids.ts';
import { parseSpan, parseThreshold } from '../../shared/wording/alert.ts';
import { parseLimit } from '../../shared/wording/quota.ts';
import { scratchDir } from '../support/scratch.ts';
import { ofText, type Parser } from './harness.ts';

function fileWith(bytes: Buffer, name = 'input'): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, bytes);
  return path;
}

const each = (...parsers: ((text: string) => unknown)[]) =>
  ofText((text) => parsers.map((parse) => parse(text)));

const POLICY = {
  name: 'analysts',
  when: { tag: 'shared' },
  do: 'grant-access',
  with: { kafka: { principals: ['User:bi'], operations: ['READ'] } },
};
const APP = { name: 'billing', owner: 'payments', inputs: ['orders'], groups: ['billing'], tags: ['PII'] };
const RAW = {
  partition: 0,
  timestampMs: '5',
  keyBase64: null,
  valueBase64: 'YQ==',
  headers: [{ keyBase64: 'YQ==', valueBase64: null }],
};
const TOKEN = {
  name: 'ci',
  sha256: '0'.repeat(64),
  role: 'viewer',
  barredTags: ['PII'],
  workspace: { topic: 't', clusterId: 'c' },
  connection: 'prod',
  createdBy: 'ana',
  createdAt: '2026-03-01T09:30:00Z',
  expiresAt: null,
  revokedAt: null,
};

export const TYPED_PARSERS: Record<string, Parser> = {
  SQL: {
    samples: [
      `WITH a AS (SELECT value.items[0]."b c" AS x, count(*) n FROM orders WHERE value.total BETWEEN -1 AND 2.5e3 AND key NOT LIKE 'a''%' GROUP BY 1) SELECT CASE WHEN n > (1 + 2) THEN CAST(x AS TEXT) END, sum(n) OVER (ORDER BY x) FROM a /* c */ LIMIT 5`,
      "SELECT o.key FROM orders o LEFT JOIN refunds r ON r.key = o.key WHERE o.value.items[].sku IN ('a', 'b') AND o.key REGEXP '^a+' UNION ALL SELECT upper(headers.trace) FROM payments -- d",
    ],
    parse: ofText(planQuery),
  },
  'a condition': {
    samples: [`value.total > 1e3 AND (headers."a b" IS NULL OR value.items[].sku LIKE 'a%')`],
    parse: ofText(parseCondition),
  },
  'SQL for Flink': {
    samples: [
      `SELECT key, upper(value.a) AS b FROM orders WHERE value.total > 1e3 AND value.items[].sku LIKE 'a%'`,
    ],
    parse: ofText(translateQuery),
  },
  'a number to compare': { samples: ['-12.50e3'], parse: ofText((text) => compareDecimals(text, '7')) },
  'a .proto file': {
    samples: ['syntax = "proto3"; import "google/protobuf/timestamp.proto"; message A { int32 a = 1; }'],
    parse: (bytes) => loadSchemaFile({ schemaFile: fileWith(bytes, 'input.proto') }),
  },
  'a schema file of JSON': {
    samples: [
      '{/* a */"type":"enum","name":"A","symbols":["B"]}',
      { type: 'object', properties: { a: { $ref: '#' } } },
    ],
    parse: (bytes) => loadSchemaFile({ schemaFile: fileWith(bytes) }),
  },
  'a length of time': { samples: ['1.5 h'], parse: ofText(parseSpan) },
  'an alert’s threshold': { samples: ['10,000'], parse: ofText((text) => parseThreshold('lag', text)) },
  'a quota’s limit': {
    samples: ['1.5E3 KiB/s'],
    parse: ofText((text) => parseLimit('producer_byte_rate', text)),
  },
  'a quality check': {
    samples: [{ kind: 'volume', window: '1h', min: 1 }],
    parse: ofText((text) => usualName(parseCheck(parseJson(text)))),
  },
  'a search': { samples: ['orders tag:PII owner:"a ""b"""'], parse: ofText(parseQuery) },
  'a name rule’s pattern': {
    samples: ['orders.*'],
    parse: ofText((text) => compilePattern(text)('orders.eu')),
  },
  'an id': {
    samples: ['kafka://c/topic/orders#value.items[].a%20b', 'postgres://shop/db.%22a.b%22.users#email'],
    parse: each(canonicalId, parseId, nameInStore),
  },
  'a field’s path': { samples: ['value.items[0]."odd ""name"""'], parse: each(fromSqlPath, fieldName) },
  'a link': {
    samples: ['headwater://open?entity=app%3A%2F%2Fbilling&cluster=c&tab=lineage'],
    parse: ofText(parseLink),
  },
  'a time': {
    samples: ['2026-03-01 09:30:00,5 +01:00', '1.5h ago', '@1700000000000'],
    parse: ofText(instantOf),
  },
  'brokers’ addresses': {
    samples: ['SSL://a.example:9093,[::1]:9092'],
    parse: ofText((text) => normalizeAddresses([text])),
  },
  'a connection’s lists': {
    samples: ['a:1 = b:2, c=d', 'ssh://ana@host:22'],
    parse: each(parseAddressMap, parseExtensions, splitDestination),
  },
  'a registry’s address': {
    samples: ['https://ana:p%40@registry.example:8081/api'],
    parse: ofText(splitRegistryUrl),
  },
  'a store’s address': {
    samples: ['jdbc:postgresql://an%40a:pw@db:6432/shop?sslmode=require', 'https://ana:pw@search:9200'],
    parse: ofText((url) => tidyAccess({ url, login: null, tls: null })),
  },
  'client.properties, JAAS and a kcat config': {
    samples: [
      'bootstrap.servers=a:9092\nsecurity.protocol=SASL_SSL\nconfig.providers=env\nsasl.mechanism=PLAIN\nsasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\\n username="a" /* b */ password="${env:HOME}";\nschema.registry.url=https://r:8081\nbasic.auth.user.info=a:b\n',
      '# kcat\nmetadata.broker.list=a:9092\nsecurity.protocol=sasl_ssl\nsasl.mechanisms=PLAIN\nsasl.username=a\nsasl.password=b\nssl.ca.pem=-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n',
    ],
    parse: ofText((text) => parseConfig(text, import.meta.dirname)),
  },
  'a certificate': {
    samples: [rootCertificates[0]!, Buffer.from(rootCertificates[0]!.replace(/-.*-/g, ''), 'base64')],
    parse: (bytes) => openMaterial({ name: 'The file', bytes }, { store: null, key: null }),
  },
  known_hosts: {
    samples: ['*.exam?le,!b ssh-ed25519 AAAAC3Nz\n@revoked |1|YQ==|Yg== ssh-rsa AAAAB3\n'],
    parse: ofText((text) => knownKeys(text, { host: 'bastion.eu-west-1.internal.example', port: 22 })),
  },
  'a connector’s config': {
    samples: [{ name: 'a', config: { 'tasks.max': 1, topics: 'orders' } }, 'name=a\ntopics: b\\\n c\n'],
    parse: ofText(parseConnectorConfig),
  },
  'a policy': {
    samples: [
      POLICY,
      '# a\nname: analysts\nwhen: &a\n  tag: shared\ndo: grant-access\nwith:\n  kafka:\n    principals: [User:bi]\n    operations:\n      - READ\n',
    ],
    parse: ofText(readPolicies),
  },
  'a file of applications': {
    samples: [
      { apps: [APP] },
      `\`\`\`json\n${JSON.stringify(APP)}\n\`\`\`\n`,
      `${JSON.stringify(APP)}\n# a\n${JSON.stringify(APP)}\n`,
      '- &a {name: a, inputs: [b]}\n- <<: *a\n  name: c\n',
    ],
    parse: ofText(async (text) => (await parseEntries(text)).map((entry) => entry.read(() => {}))),
  },
  'metadata to import': {
    samples: [
      'Topic;Owner (team);Tags\norders;"a ""b""";PII, old\n',
      {
        entities: [{ entity: 'orders', owner: 'a', tags: ['PII'], fields: { b: { c: 1 } } }],
        terms: { Order: null },
      },
      'topics:\n  orders: &a\n    owner: a\n    tags: [PII]\n  refunds:\n    <<: *a\n',
    ],
    async parse(bytes) {
      const rows = await readRows(bytes, null);
      JSON.stringify(rows);
      for (const { message, remedy } of rows.badRows) fail('bad-rows', message, remedy);
    },
  },
  'a cell to import': {
    samples: [['PII', 'old'], { tier: 1 }],
    parse: ofText((value) => {
      const meaning = value.startsWith('[') ? 'tags' : 'fields';
      const setting = { replace: false, savedRule: null, spell: String };
      JSON.stringify(readCells('app://a', [{ meaning, label: meaning, value }], setting));
    }),
  },
  'records to write': {
    samples: [
      RAW,
      [{ key: 'a', value: { b: 1 }, headers: { c: 'd' }, partition: 0 }],
      '{\n "a": 1\n}\n{\n "a": 2\n}\n',
      'a\r\nb\n',
    ],
    parse(bytes) {
      const { format, items } = splitInput(bytes, 'auto');
      for (const { text } of items) {
        if (format === 'raw') parseRawLine(text);
        if (format === 'records') parseRecord(text);
      }
    },
  },
  'the service’s config': {
    samples: [
      {
        port: 8080,
        trustedProxies: ['10.0.0.0/8'],
        limits: { depth: 9 },
        clusters: [{ name: 'a', bootstrap: ['a:9092'] }],
      },
      'host: &a localhost\nlimits:\n  depth: 9\nclusters:\n  - name: *a\n    bootstrap: [a:9092]\n',
    ],
    parse: (bytes) => loadConfig(fileWith(bytes)).checkClusters(['a']),
  },
  'the tokens file': {
    samples: [{ version: 1, tokens: [TOKEN] }],
    parse: (bytes) => new KeptFile(fileWith(bytes), TokenFile, { version: 1, tokens: [] }).read(),
  },
};
