// ACLs for other tools. A name is data in each: it is quoted, and never spliced into syntax.
import { stringify } from 'yaml';
import type { AclFormat, Rule } from '../../../shared/contract/access.ts';
import { shellWord } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';

const pascal = (constant: string) =>
  constant.toLowerCase().replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());

const unicodeEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

const unsupported = (tool: string, { resourceType }: Rule): never =>
  fail(
    'bad-input',
    `${tool} has no ACLs on resources of the type ${resourceType}.`,
    'Export them for kafka-acls.',
  );

/** Those that differ in their operation alone. */
const byRule = (acls: Rule[]) =>
  [
    ...Map.groupBy(acls, ({ operation, ...rest }) => JSON.stringify(Object.entries(rest).sort())).values(),
  ].map((same) => ({
    acl: same[0] as Rule,
    operations: [...new Set(same.map(({ operation }) => pascal(operation)))],
  }));

const RESOURCE_FLAGS: Record<string, string> = {
  TOPIC: 'topic',
  GROUP: 'group',
  TRANSACTIONAL_ID: 'transactional-id',
  DELEGATION_TOKEN: 'delegation-token',
  USER: 'user-principal',
};

function toCommands(acls: Rule[]): string {
  // With `=`, a value that starts with a dash is no flag.
  function flag(name: string, value: string): string {
    if (value !== value.trim() || value.includes('\0'))
      fail(
        'bad-input',
        `kafka-acls would not take ${JSON.stringify(value)} as it is: it trims names.`,
        'Apply that ACL with Headwater.',
      );
    return `--${name}=${shellWord(value)}`;
  }
  const commands = byRule(acls).map(({ acl, operations }) => {
    const side = acl.permission.toLowerCase();
    const resource = RESOURCE_FLAGS[acl.resourceType];
    return [
      'kafka-acls.sh --bootstrap-server "$BOOTSTRAP" ${COMMAND_CONFIG:+--command-config "$COMMAND_CONFIG"} --add \\\n ',
      flag(`${side}-principal`, acl.principal),
      ...(acl.host === '*' ? [] : [flag(`${side}-host`, acl.host)]),
      ...operations.map((operation) => flag('operation', operation)),
      resource ? flag(resource, acl.resourceName) : '--cluster',
      ...(acl.patternType === 'PREFIXED' ? ['--resource-pattern-type=prefixed'] : []),
    ].join(' ');
  });
  return [
    "# Set BOOTSTRAP to a broker's address, and COMMAND_CONFIG to an administrator's client.properties.",
    ...commands,
    '',
  ].join('\n');
}

const STRIMZI_TYPES: Record<string, string> = {
  TOPIC: 'topic',
  GROUP: 'group',
  CLUSTER: 'cluster',
  TRANSACTIONAL_ID: 'transactionalId',
};
const KUBERNETES_NAME =
  /^User:(CN=)?((?=.{1,253}$)[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*)$/;

function toKafkaUser(principal: string, acls: Rule[]): string {
  const [, isCertificate, name] = KUBERNETES_NAME.exec(principal) ?? [];
  if (!name)
    fail(
      'bad-input',
      `No KafkaUser can be ${principal}: Strimzi takes the principal from the resource's name.`,
      'Use User:NAME or User:CN=NAME, with lower-case letters, digits, dashes and dots.',
    );
  const rules = byRule(acls).map(({ acl, operations }) => ({
    resource: {
      type: STRIMZI_TYPES[acl.resourceType] ?? unsupported('Strimzi', acl),
      ...(acl.resourceType !== 'CLUSTER' && {
        name: acl.resourceName,
        patternType: acl.patternType === 'PREFIXED' ? 'prefix' : 'literal',
      }),
    },
    operations,
    host: acl.host,
    ...(acl.permission === 'DENY' && { type: 'deny' }),
  }));
  const user = {
    apiVersion: 'kafka.strimzi.io/v1',
    kind: 'KafkaUser',
    metadata: { name, labels: { 'strimzi.io/cluster': 'my-cluster' } },
    spec: {
      authentication: { type: isCertificate ? 'tls' : 'scram-sha-512' },
      authorization: { type: 'simple', acls: rules },
    },
  };
  // Kubernetes reads YAML 1.1, where a bare `no` or `0123` is no text, and some Unicode characters end a line.
  const text = stringify(user, {
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    lineWidth: 0,
    doubleQuotedAsJSON: true,
  });
  return escapeControls(text);
}

const escapeControls = (text: string) => text.replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, unicodeEscape);

const toKafkaUsers = (acls: Rule[]): string =>
  `# Set the label to your Kafka resource's name. Before Strimzi 0.49, the apiVersion is kafka.strimzi.io/v1beta2.\n${[
    ...Map.groupBy(acls, ({ principal }) => principal),
  ]
    .map(([principal, own]) => toKafkaUser(principal, own))
    .join('---\n')}`;

const TERRAFORM_TYPES: Record<string, string> = {
  TOPIC: 'Topic',
  GROUP: 'Group',
  CLUSTER: 'Cluster',
  TRANSACTIONAL_ID: 'TransactionalID',
};

/** In HCL, `${` and `%{` would start a template. Written as escapes, those signs start none. */
const hclString = (text: string) =>
  `"${text.replace(/["\\]/g, '\\$&').replace(/[\p{Cc}\u2028\u2029]|[$%](?=[$%]*\{)/gu, unicodeEscape)}"`;

function toTerraform(acls: Rule[]): string {
  const taken = new Map<string, number>();
  const blocks = acls.map((acl) => {
    const stem = `acl_${[acl.principal.replace(/^User:/, ''), acl.operation, acl.resourceName]
      .join('_')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '_')
      .replace(/^_|_$/g, '')
      .slice(0, 80)}`;
    const count = (taken.get(stem) ?? 0) + 1;
    taken.set(stem, count);
    const values = {
      resource_type: TERRAFORM_TYPES[acl.resourceType] ?? unsupported('The Terraform provider', acl),
      resource_name: acl.resourceName,
      resource_pattern_type_filter: pascal(acl.patternType),
      acl_principal: acl.principal,
      acl_host: acl.host,
      acl_operation: pascal(acl.operation),
      acl_permission_type: pascal(acl.permission),
    };
    const lines = Object.entries(values).map(([key, value]) => `  ${key.padEnd(28)} = ${hclString(value)}`);
    return `resource "kafka_acl" "${stem}${count > 1 ? `-${count}` : ''}" {\n${lines.join('\n')}\n}\n`;
  });
  return ['# For the Terraform provider Mongey/kafka.', ...blocks].join('\n');
}

export const exportAcls = (acls: Rule[], format: AclFormat): string =>
  ({ 'kafka-acls': toCommands, strimzi: toKafkaUsers, terraform: toTerraform })[format](acls);
