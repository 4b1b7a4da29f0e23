import * as fc from 'fast-check';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { PasswordLogin } from '../../../../shared/contract/clusters.ts';
import { formatProperties, jaasConfig } from '../../../../scripts/kafka/config.ts';
import { attempt } from '../../../../shared/problem.ts';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { importConfig, parseConfig, parseConfigFile } from './import.ts';

const SCRAM = 'org.apache.kafka.common.security.scram.ScramLoginModule';
const HEAD = 'bootstrap.servers=a:9093,b:9093\nsecurity.protocol=SASL_SSL\nsasl.mechanism=SCRAM-SHA-512\n';
const JAVA = `${HEAD}sasl.jaas.config=${SCRAM} required \\\n  username="ana" \\\n  password="pässw0rd";\n`;
const KCAT =
  'metadata.broker.list=a:9093,b:9093\nsecurity.protocol=sasl_ssl\nsasl.mechanisms=SCRAM-SHA-512\nsasl.username=ana\nsasl.password=pässw0rd\n';
const value = (value: string) => ({ from: 'value', value });
const parse = (text: string) => parseConfig(text, scratchDir());
const passwordOf = async (text: string) => ((await parse(text)).security.sasl as PasswordLogin).password;

function saved(content: string | Buffer, dir = scratchDir()) {
  writeFileSync(join(dir, 'client.properties'), content);
  return join(dir, 'client.properties');
}

async function refusal(text: string) {
  const reply = await attempt(() => parse(text));
  if (reply.ok) throw new Error('The config was accepted.');
  return reply.problem;
}

const keys = (text: string, to: (key: string) => string) =>
  text.replace(/^([a-z.]+)=/gm, (_, key) => to(key));
const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  'it is': (text) => text,
  'UTF-8 with a BOM': (text) => `\uFEFF${text}`,
  'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'Latin-1': (text) => Buffer.from(text, 'latin1'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'trailing blanks': (text) => text.replaceAll('\n', ' \t\n'),
  'indented, with comments': (text) => `# a \\\n! b\n\n${keys(text, (key) => `  ${key}=`)}`,
  'upper-case keys': (text) => keys(text, (key) => `${key.toUpperCase()}=`),
  'lower-case values': (text) => text.replace(/SASL_SSL|SCRAM-SHA/g, (word) => word.toLowerCase()),
  colons: (text) => keys(text, (key) => `${key}: `),
  'spaces around =': (text) => keys(text, (key) => `${key} = `),
  'a continued list': (text) => text.replace('a:9093,', 'a:9093, \\\n   '),
  'a quoted list': (text) => text.replace('a:9093,b:9093', '"a:9093,b:9093"'),
  'a comment after a value': (text) => text.replace('SHA-512', 'SHA-512  # the strong one'),
  'a key given twice': (text) => `security.protocol=PLAINTEXT\n${text}`,
};

describe.each([
  ['java', JAVA],
  ['librdkafka', KCAT],
])('a %s config', (dialect, text) => {
  test.each(Object.entries(SAVED_AS))('is read the same when saved as %s', async (_, save) => {
    expect(await parseConfigFile(saved(save(text)))).toMatchObject({
      dialect,
      bootstrap: ['a:9093', 'b:9093'],
      security: {
        tls: { verify: 'full', ca: null },
        sasl: { mechanism: 'SCRAM-SHA-512', username: 'ana', password: value('pässw0rd') },
      },
      ignored: [],
      warnings: [],
    });
  });
});

test('kcat prefixes are dropped', async () => {
  for (const prefix of ['kcat.', 'kafkacat.'])
    expect(await parse(keys(KCAT, (key) => `${prefix}${key}=`))).toEqual(await parse(KCAT));
});

test('a backslash is an escape for Java and a character for kcat', async () => {
  expect(await passwordOf(JAVA.replace('pässw0rd', String.raw`a\\\\n\\"b\u00e9`))).toEqual(value('a\\n"bé'));
  expect(await passwordOf(`${KCAT.replace('pässw0rd', 'a\\n #b\\')}client.id=x`)).toEqual(value('a\\n #b\\'));
});

test('any printable password survives the escaping of JAAS and of Java properties', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ minLength: 1 }), async (password) => {
      const jaas = formatProperties({
        'sasl.jaas.config': jaasConfig('scram', { username: 'ana', password }),
      });
      expect((await parseConfig(HEAD + jaas, '/')).security.sasl).toMatchObject({
        password: value(password),
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  `required password='p;w "x"' username='ana';`,
  `REQUIRED Username = ana /* the operator */ Password = 'p;w "x"'`,
])('JAAS options are read from: %s', async (options) => {
  expect((await parse(`${HEAD}sasl.jaas.config=${SCRAM} ${options}`)).security.sasl).toMatchObject({
    username: 'ana',
    password: value('p;w "x"'),
  });
});

test.each([
  [`${HEAD}sasl.jaas.config=${SCRAM} required username="ana" password="hunter2;`, /never closed/],
  [`${HEAD}sasl.jaas.config=${SCRAM} required username=“ana” password=“hunter2”;`, /typographic/],
  [`${HEAD}sasl.jaas.config=${SCRAM} required\n username="ana"\n password="hunter2";`, /backslash/],
  [`${HEAD}sasl.jaas.config=hunter2`, /login module/],
  [JAVA.replace('SCRAM-SHA-512', 'GSSAPI'), /Kerberos/],
  [JAVA.replace('SCRAM-SHA-512', 'oauthbearer'), /client credentials only/],
  ['security.protocol=SASL_SSL\nsasl.kerberos.service.name=kafka', /Kerberos.*not supported/],
  ['KafkaClient {\n com.sun.security.auth.module.Krb5LoginModule required;\n};', /Kerberos.*not supported/],
  [JAVA.replace('required', 'required tokenauth=true'), /delegation token/],
  [JAVA.replace('sasl.mechanism=SCRAM-SHA-512', ''), /sasl.mechanism is not set/],
  ['security.protocol=hunter2', /PLAINTEXT, SSL, SASL_PLAINTEXT, SASL_SSL/],
  ['bootstrap.servers=ana:hunter2@kafka:9092', /host:port/],
  ['{ "password": "hunter2" }', /not a Kafka client config/],
  ['hunter2\0', /not a text file/],
  ['', /not a Kafka client config/],
])('a refusal names the cause and quotes no secret (%#)', async (text, cause) => {
  const { message, remedy } = await refusal(text);
  expect(message + remedy).toMatch(cause);
  expect(message + remedy).not.toContain('hunter2');
});

test('ignored settings are listed by name, and stray lines not at all', async () => {
  const config = await parse(`${JAVA}acks=all\nsome.token=hunter2\nhunter2\nhunter.two\nMIIEvQhunter2==\n`);
  expect(config.ignored).toEqual(['acks', 'some.token']);
  expect(JSON.stringify(config)).not.toContain('hunter');
});

test('a login without security.protocol has no effect, as in Kafka, and says so', async () => {
  const config = await parse(JAVA.replace('security.protocol=SASL_SSL', ''));
  expect(config.security.sasl).toBeNull();
  expect(config.warnings[0]?.message).toMatch(/sasl\.\* settings have no effect/);
});

test.each([
  [JAVA.replace('pässw0rd', '{{ CLUSTER_API_SECRET }}'), /placeholder of a template/],
  [KCAT.replace('=ana', '=<api key>'), /placeholder of a template/],
  [KCAT.replace('pässw0rd', '"pässw0rd"'), /is in quotes/],
  [JAVA.replace(/^(?=security|sasl)/gm, 'consumer.'), /consumer.security.protocol has a prefix/],
])('what is read as written but cannot have been meant gets a warning (%#)', async (text, warning) => {
  expect((await parse(text)).warnings).toMatchObject([{ message: expect.stringMatching(warning) }]);
});

test('a JAAS line keeps its meaning in the quotes that a shell needed', async () => {
  const line = `sasl.jaas.config='${SCRAM} required username="ana" password="p";'`;
  expect(await passwordOf(HEAD + line)).toEqual(value('p'));
});

test.each([
  ['', 'full'],
  ['ssl.endpoint.identification.algorithm=HTTPS', 'full'],
  ['ssl.endpoint.identification.algorithm=', 'ca-only'],
  ['ssl.endpoint.identification.algorithm= ""', 'ca-only'],
  ['ssl.endpoint.identification.algorithm=none', 'ca-only'],
  ['enable.ssl.certificate.verification=False', 'none'],
])('"%s" verifies %s', async (line, verify) => {
  expect((await parse(`security.protocol=SSL\n${line}`)).security.tls?.verify).toBe(verify);
});

test('paths are relative to the config, and Windows paths keep their backslashes', async () => {
  const dir = scratchDir();
  mkdirSync(join(dir, 'certs'));
  writeFileSync(join(dir, 'certs', 'trust.jks'), '');
  writeFileSync(join(dir, 'beside.jks'), '');
  const read = (path: string) => parseConfig(`security.protocol=SSL\nssl.truststore.location=${path}`, dir);
  const pathOf = async (path: string) => ((await read(path)).security.tls?.ca as any).path;
  for (const path of ['certs/trust.jks', String.raw`certs\trust.jks`, String.raw`.\\certs\\trust.jks`])
    expect(await pathOf(path)).toBe(join(dir, 'certs', 'trust.jks'));
  for (const path of [String.raw`C:\new\trust.jks`, String.raw`C\:\\new\\trust.jks`])
    expect(await pathOf(path)).toBe(String.raw`C:\new\trust.jks`);
  expect(await read(String.raw`C:\kafka\beside.jks`)).toMatchObject({
    security: { tls: { ca: { path: join(dir, 'beside.jks') } } },
    warnings: [{ message: expect.stringContaining('does not exist. Using') }],
  });
});

test('config providers stay references, under their own names or an alias', async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, 'secrets.properties'), 'user=ana\n');
  vi.stubEnv('TEST_KAFKA_HOST', 'kafka');
  onTestFinished(() => void vi.unstubAllEnvs());
  const config = await parseConfig(
    [
      'config.providers=vars\nconfig.providers.vars.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider',
      'bootstrap.servers=${vars:TEST_KAFKA_HOST}:9093\nsecurity.protocol=SASL_SSL\nsasl.mechanism=PLAIN',
      `sasl.jaas.config=${SCRAM} required username="\${file:secrets.properties:user}" password="\${env:UNSET_HERE}";`,
      'ssl.keystore.password=${file:secrets.properties:store}',
    ].join('\n'),
    dir,
  );
  expect(config).toMatchObject({
    bootstrap: ['kafka:9093'],
    security: {
      sasl: { username: 'ana', password: { from: 'env', variable: 'UNSET_HERE' } },
      tls: { storePassword: { from: 'property', path: join(dir, 'secrets.properties'), key: 'store' } },
    },
    ignored: [],
  });
});

test("a file's secrets come back as references to it", async () => {
  const path = saved(`${JAVA}schema.registry.url=https://registry:8081/\nbasic.auth.user.info=key:hunter2\n`);
  const config = await importConfig({ path });
  expect(config).toMatchObject({
    registryUrl: 'https://registry:8081',
    security: {
      sasl: { password: { from: 'config', path } },
      registry: { username: 'key', password: { from: 'config', path } },
    },
  });
  expect(JSON.stringify(config)).not.toMatch(/pässw0rd|hunter2/);
});
