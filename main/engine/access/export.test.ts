import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { describeAcl } from '../../../shared/wording/acl.ts';
import { Workload } from '../../../shared/contract/access.ts';
import { acl } from '../../../tests/support/changes.ts';
import { exportAcls } from './export.ts';
import { generateFor } from './generate.ts';

const AWKWARD = [
  '$(echo x)',
  '`x`',
  "it's",
  'a"b',
  'a\\b',
  '${x}',
  '$${x}',
  '%{if}',
  '-x',
  'no',
  '0123',
  'a\nb',
  'a: b #c',
  '*',
  'é\u2028x',
  'a\u0085b',
];
const names = [...AWKWARD, ...AWKWARD.flatMap((first) => AWKWARD.map((second) => first + second))];
const onGroups = [...new Set(names)].map((resourceName) => ({
  ...acl('ALLOW billing READ GROUP x'),
  resourceName,
}));

test('a shell hands each name to kafka-acls as it is', () => {
  const script = `kafka-acls.sh() { printf '%s\\0' "$@"; }\n${exportAcls(onGroups, 'kafka-acls')}`;
  const words = execFileSync('bash', ['-c', script], {
    encoding: 'utf8',
    env: { BOOTSTRAP: 'b:1', PATH: process.env.PATH },
  }).split('\0');
  expect(words).toEqual([
    ...onGroups.flatMap(({ resourceName }) => [
      '--bootstrap-server',
      'b:1',
      '--add',
      '--allow-principal=User:billing',
      '--operation=Read',
      `--group=${resourceName}`,
    ]),
    '',
  ]);
});

test('a KafkaUser holds each name as text, also to YAML 1.1', () => {
  const [user] = parseAllDocuments(exportAcls(onGroups, 'strimzi'), { version: '1.1' }).map((each) =>
    each.toJS(),
  );
  expect(user.spec.authorization.acls.map(({ resource }: any) => resource.name)).toEqual(
    onGroups.map(({ resourceName }) => resourceName),
  );
  expect(exportAcls([acl('ALLOW CN=billing READ TOPIC or*')], 'strimzi')).toMatch(
    /name: "billing"[^]*type: "tls"[^]*patternType: "prefix"/,
  );
  expect(() => exportAcls([acl('ALLOW Billing_1 READ TOPIC x')], 'strimzi')).toThrow(/No KafkaUser/);
});

test('Terraform strings start no template, and no two resources share a label', () => {
  const text = exportAcls(onGroups, 'terraform');
  expect(text).not.toMatch(/[$%]\{/);
  expect([...text.matchAll(/^ {2}resource_name += (.*)$/gm)].map(([, quoted]) => JSON.parse(quoted))).toEqual(
    onGroups.map(({ resourceName }) => resourceName),
  );
  expect(new Set(text.match(/^resource "kafka_acl" "[a-z][\w-]*" \{$/gm)).size).toBe(onGroups.length);
});

test.each([
  [
    { role: 'producer', writes: ['a'], transactionalIds: ['tx-*'] },
    ['WRITE on topic a', 'WRITE on transactional ids tx-*'],
  ],
  [{ role: 'consumer', reads: ['a'], groups: ['g'] }, ['READ on topic a', 'READ on group g']],
  [
    { role: 'streams', name: 's', reads: ['a'], exactlyOnce: true },
    ['READ on topic a', 'READ on group s', 'ALL on topics s-*', 'WRITE on transactional ids s-*'],
  ],
  [
    { role: 'sink-connector', name: 'c', reads: ['a'], writes: ['dlq'] },
    ['READ on topic a', 'WRITE on topic dlq', 'READ on group connect-c'],
  ],
  [
    { role: 'source-connector', name: 'c', writes: ['a'], groups: ['w'], exactlyOnce: true },
    ['WRITE on topic a', 'WRITE on transactional ids w-c-*'],
  ],
  [
    { role: 'connect-worker', groups: ['w'], writes: ['cfg'] },
    ['WRITE on topic cfg', 'READ on group w', 'READ on topic cfg'],
  ],
])('%j needs %j', (workload, rights) => {
  expect(generateFor(Workload.parse({ principal: 'u', ...workload })).acls.map(describeAcl)).toEqual(
    rights.map((right) => `ALLOW User:u ${right}`),
  );
});
