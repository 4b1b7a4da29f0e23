import { expect, test } from 'vitest';
import { Security } from '../../../shared/contract/clusters.ts';
import { FORMS } from '../pii/detect/judge.ts';
import { laidOpen } from './description.ts';
import { translateQuery } from './filter-query.ts';
import { CHECKS, toJavaPattern } from './forms.ts';
import { rootCause } from './rest.ts';
import { comment, jsonLiteral } from './sql-text.ts';
import { clientOf } from './tables.ts';

test.each([
  ['SELECT count(*) FROM t', 'count()'],
  ['SELECT DISTINCT key FROM t ORDER BY 1 LIMIT 5', 'DISTINCT, ORDER BY, LIMIT'],
  ['SELECT a.key FROM t a JOIN u b ON a.key = b.key', 'JOIN'],
  ['SELECT key FROM t UNION SELECT key FROM u', 'UNION'],
  ['SELECT 1', 'no FROM'],
  ['SELECT * FROM t WHERE key IN (SELECT key FROM u)', 'A subquery'],
  ["SELECT * FROM t WHERE timestamp > ago('5m')", 'ago()'],
  ['SELECT * FROM t WHERE timestamp > value.at', 'Comparing timestamp with a field'],
  ["SELECT * FROM t WHERE key REGEXP 'a+'", 'REGEXP'],
  ['SELECT * FROM t WHERE value.a / 2 > 1', 'The operator /'],
  ['SELECT * FROM t WHERE CAST(key AS INTEGER) = 1', 'CAST'],
  ["SELECT * FROM t WHERE key COLLATE NOCASE = 'a'", 'COLLATE'],
  ['SELECT * FROM t WHERE value.id = 18446744073709551615', 'more digits than 64 bits'],
  ["SELECT * FROM t WHERE headers[].key = 'a'", 'The list of headers'],
  ["SELECT * FROM t WHERE value_format = 'json'", 'value_format'],
  ["SELECT key = 'ana' FROM t", 'needs a name'],
  ['SELECT *, key FROM t', 'mix *'],
  ['SELECT key AS a, value AS a FROM t', 'Two columns are named a'],
  ['SELECT * FROM t WHERE status = 1', 'There is no column'],
])('%s is refused by name', async (query, named) => {
  await expect(translateQuery(query)).rejects.toMatchObject({
    problem: { message: expect.stringContaining(named) },
  });
});

test('logic and positions are plain SQL, and an alias stands for its column', async () => {
  const { topic, condition, tested } = await translateQuery(
    `SELECT value.n AS n FROM "a.b" WHERE partition <> 1 AND NOT n > 1.0`,
  );
  expect([topic, tested]).toEqual(['a.b', ['value.n']]);
  expect(condition).toBe(
    '(`partition` <> 1\n  AND (NOT hw_holds(doc, \'[">",["field",["value","n"],"number"],1e+0]\')))',
  );
});

test("no text of a user's ends a literal, a comment or a statement", () => {
  const nasty = "'); DROP TABLE x; --\n\u2028é\\";
  const literal = jsonLiteral([nasty]);
  expect(literal).toMatch(/^'(?:[ -&(-:<-~]|'')*'$/);
  expect(JSON.parse(literal.slice(1, -1).replaceAll("''", "'"))).toEqual([nasty]);
  expect(comment(nasty.repeat(20))).toMatch(/^(?:--[^\n;\u2028]*\n?)+$/);
  expect(() => jsonLiteral('x'.repeat(70_000))).toThrow('one literal');
});

test.each<[string, string[], string[]]>([
  ['SELECT * FROM t', [], ['value.user.mail', 'headers.Token']],
  ['SELECT * FROM t', ['value.user', 'headers.Token'], []],
  ["SELECT * FROM t WHERE value.user LIKE '%a%'", ['value', 'headers'], ['value.user.mail']],
  ['SELECT value.total FROM t', ['headers'], []],
  ['SELECT value.user AS u FROM t', ['value.user.mail', 'headers'], ['value.user.mail']],
  ['SELECT value.user AS u FROM t', ['value.u.mail', 'headers'], []],
  ['SELECT lower(value.user) AS u FROM t', ['value.u.mail', 'headers'], ['value.user.mail']],
  ['SELECT headers.token AS t FROM t', ['headers'], ['headers.Token']],
])('%s, into a topic that masks %j, lays open %j', async (query, there, open) => {
  const job = { ...(await translateQuery(query)), kind: 'filter' as const, treated: [] };
  expect(laidOpen(job, ['value.user.mail', 'headers.Token'], there)).toEqual(open);
});

test('a login and certificates are placeholders, and what is not translated is said', () => {
  const secret = { from: 'value', value: 'hunter2' };
  const connection = (security: object) => ({
    name: 'prod',
    bootstrap: ['k.invalid:1'],
    security: Security.parse(security),
  });
  const sasl = { mechanism: 'SCRAM-SHA-512', username: 'ana', password: secret };
  const client = clientOf(connection({ sasl, tls: { ca: secret, certificate: secret } }), 'P');
  expect(client.options).toMatchObject({
    'properties.security.protocol': 'SASL_SSL',
    'properties.sasl.jaas.config': '${env:P_JAAS}',
    'properties.ssl.truststore.location': '${env:P_CA}',
  });
  expect(client.needs.map(({ variable }) => variable)).toEqual(['P_JAAS', 'P_CA', 'P_KEYSTORE']);
  expect(JSON.stringify(client)).not.toContain('hunter2');
  expect(clientOf(connection({ sasl: { mechanism: 'AWS_MSK_IAM' } }), 'P').warnings.join()).toContain(
    'not translated',
  );
});

test("each check belongs to one of the scan's forms, whose patterns Java reads alike", () => {
  const forms = FORMS.map(({ what }) => what);
  expect(Object.keys(CHECKS).filter((what) => !forms.includes(what))).toEqual([
    expect.stringContaining('neither hashed'),
  ]);
  expect(toJavaPattern(/^[[<$]\$\p{Script=Latin}$/iu)).toBe(String.raw`(?iu)^[\[<$]\$\p{IsLatin}\z`);
});

test("a refusal is told by its stack trace's last cause", () => {
  const trace =
    'a.B: outer\n\tat x\nCaused by: a.C: middle\nCaused by: java.lang.ClassNotFoundException: headwater.X\n\tat y';
  expect(rootCause(['Internal server error.', trace])).toBe('ClassNotFoundException: headwater.X');
});
