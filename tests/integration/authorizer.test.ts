import * as fc from 'fast-check';
import kafkajs, { type Admin } from 'kafkajs';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { KafkaClient } from '../../main/engine/kafka/client.ts';
import { parseAddress } from '../../main/engine/kafka/address.ts';
import { FindCoordinator, Metadata } from '../../main/engine/kafka/requests.ts';
import { kafkaClient } from '../../scripts/kafka/client.ts';
import { TOOL_LOGGING } from '../../scripts/kafka/java.ts';
import { ensureKafka } from '../../scripts/setup/kafka.ts';
import { aclKey } from '../../shared/wording/acl.ts';
import { OPERATIONS_ON } from '../../shared/contract/access.ts';
import { startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { acl, operator } from '../support/changes.ts';
import { loggedInAs } from '../support/workspace.ts';

const USERS = { ana: 'ana-secret', bo: 'bo-secret' };
const TOPICS = ['pay', 'pay.eu', 'Pay', 'orders'];
const BITS = {
  READ: 3,
  WRITE: 4,
  CREATE: 5,
  DELETE: 6,
  ALTER: 7,
  DESCRIBE: 8,
  DESCRIBE_CONFIGS: 10,
  ALTER_CONFIGS: 11,
};
const HERE = '127.0.0.1';

const randomAcl = fc
  .tuple(
    fc.constantFrom('ALLOW', 'ALLOW', 'ALLOW', 'DENY'),
    fc.constantFrom('ana', 'ana', 'bo', 'Ana', '*'),
    fc.oneof(
      {
        weight: 4,
        arbitrary: fc.tuple(
          fc.constantFrom('ALL', ...OPERATIONS_ON.TOPIC),
          fc.constant('TOPIC'),
          fc.constantFrom(...TOPICS, '*', 'p*', 'pay*', 'pay.*', 'pay.eu.*'),
        ),
      },
      {
        weight: 1,
        arbitrary: fc.tuple(
          fc.constantFrom('ALL', 'READ', 'DESCRIBE', 'DELETE'),
          fc.constant('GROUP'),
          fc.constantFrom('pay', 'p*', '*'),
        ),
      },
      {
        weight: 1,
        arbitrary: fc.tuple(
          fc.constantFrom('ALL', 'CREATE', 'ALTER'),
          fc.constant('CLUSTER'),
          fc.constant('kafka-cluster'),
        ),
      },
    ),
    fc.constantFrom('*', '*', HERE, '10.0.0.7'),
  )
  .map((words) => acl(words.flat().join(' ')));

const isRefusal = (error: any): boolean =>
  /AUTHORIZATION_FAILED/.test(error.type ?? '') ||
  Boolean(error.errors?.some(isRefusal)) ||
  (error.cause && isRefusal(error.cause));
const permits = (request: Promise<unknown>) =>
  request.then(
    () => true,
    (error) => (isRefusal(error) ? false : Promise.reject(error)),
  );

/** What the broker lets a user do: by the rights that it reports, and by real requests from another client. */
async function askBroker(client: KafkaClient, admin: Admin) {
  const answers: [operation: string, resourceType: string, name: string, allowed: boolean][] = [];
  for (const { name, errorCode, topicAuthorizedOperations } of (
    await client.send('any', Metadata, TOPICS, false, true)
  ).topics) {
    // A topic that may not be described shows no other right.
    const known =
      errorCode === 0
        ? Object.entries(BITS).filter(([operation]) => operation !== 'CREATE')
        : ([['DESCRIBE', 8]] as const);
    for (const [operation, bit] of known)
      answers.push([
        operation,
        'TOPIC',
        name!,
        errorCode === 0 && (topicAuthorizedOperations & (1 << bit)) !== 0,
      ]);
    const resource = { type: kafkajs.ConfigResourceTypes.TOPIC, name: name! };
    answers.push([
      'DESCRIBE_CONFIGS',
      'TOPIC',
      name!,
      await permits(admin.describeConfigs({ resources: [resource], includeSynonyms: false })),
    ]);
    answers.push([
      'ALTER_CONFIGS',
      'TOPIC',
      name!,
      await permits(
        admin.alterConfigs({ validateOnly: true, resources: [{ ...resource, configEntries: [] }] }),
      ),
    ]);
  }
  answers.push([
    'CREATE',
    'TOPIC',
    'pay.eu.new',
    await permits(
      admin.createTopics({
        validateOnly: true,
        waitForLeaders: false,
        topics: [{ topic: 'pay.eu.new', numPartitions: 1, replicationFactor: 1 }],
      }),
    ),
  ]);
  answers.push([
    'DESCRIBE',
    'GROUP',
    'pay',
    (await client.send('any', FindCoordinator, 0, ['pay'])).coordinators[0].errorCode === 0,
  ]);
  answers.push([
    'DESCRIBE',
    'CLUSTER',
    'kafka-cluster',
    await permits(
      admin.describeAcls({ resourceType: 1, resourcePatternType: 1, operation: 1, permissionType: 1 }),
    ),
  ]);
  return answers;
}

describe.each([false, true])('with allow.everyone.if.no.acl.found=%s', (isOpen) => {
  let broker: OwnBroker;
  beforeAll(async () => {
    broker = await startOwnBroker({
      authorizer: true,
      users: { ...USERS, console: 'console-secret' },
      properties: { 'allow.everyone.if.no.acl.found': isOpen },
    });
    for (const topic of TOPICS) await broker.createTopic(topic);
    await broker.withAdmin((admin) =>
      admin.setOffsets({ groupId: 'pay', topic: 'pay', partitions: [{ partition: 0, offset: '0' }] }),
    );
  });
  afterAll(() => broker?.dispose());

  async function loginOf(username: keyof typeof USERS) {
    const sasl = { mechanism: 'plain', username, password: USERS[username] } as const;
    const admin = kafkaClient({
      clientId: 'judge',
      brokers: [broker.saslBootstrap],
      sasl,
      retry: { retries: 0 },
    }).admin();
    const client = new KafkaClient({
      bootstrap: [parseAddress(broker.saslBootstrap)],
      credentials: async () => ({ sasl }) as any,
      readOnly: true,
    });
    onTestFinished(() => (client.close(), admin.disconnect()));
    await admin.connect();
    return { username, admin, client };
  }

  test('`access check` agrees with the broker on seeded random sets of ACLs', async () => {
    const admin = await operator({ bootstrap: [broker.bootstrap] });
    // The hidden setting can be worked out only by a login that is no super user, and only while no wildcard covers every topic.
    const own = ['DESCRIBE', 'DESCRIBE_CONFIGS'].map((operation) =>
      acl(`ALLOW console ${operation} CLUSTER kafka-cluster`),
    );
    await admin.change({ kind: 'acls', create: own });
    const console = await operator({
      ...loggedInAs({ username: 'console', password: 'console-secret' }, broker.saslBootstrap),
      mode: 'read-only',
    });
    await console.call('access.refresh', {});
    const logins = [await loginOf('ana'), await loginOf('bo')];

    const seen = new Map<string, number>();
    const shutsConsoleOut = ({ permission, principal, resourceType }: any) =>
      permission === 'DENY' && principal === 'User:*' && resourceType === 'CLUSTER';
    for (const acls of await fc.sample(
      fc.array(
        randomAcl.filter((each) => !shutsConsoleOut(each)),
        { minLength: 1, maxLength: 12, size: 'max' },
      ),
      { seed: isOpen ? 61 : 62, numRuns: 150 },
    )) {
      const made = await admin.change({ kind: 'acls', create: acls });
      await console.call('access.refresh', {});
      for (const { username, client, admin: judge } of logins) {
        for (const [operation, resourceType, resourceName, allowed] of await askBroker(client, judge)) {
          const verdict = await console.call('access.check', {
            principal: username,
            operation,
            resourceType,
            resourceName,
            host: HERE,
          });
          expect(verdict.allowed, JSON.stringify({ verdict, acls })).toBe(allowed);
          seen.set(verdict.reason, (seen.get(verdict.reason) ?? 0) + 1);
        }
      }
      await admin.undo(made);
    }
    process.stdout.write(`Answers compared, by reason: ${JSON.stringify([...seen])}\n`);
    for (const reason of ['allow', 'deny', 'no-match', isOpen ? 'open' : 'no-acl'])
      expect(seen.get(reason), reason).toBeGreaterThan(100);

    await admin.call('access.refresh', {});
    expect(
      await admin.call('access.check', { principal: 'ANONYMOUS', operation: 'DELETE', resourceName: 'pay' }),
    ).toMatchObject({ allowed: true, reason: 'super-user' });
    expect(
      (
        await admin.call('access.check', { principal: 'ana', operation: 'READ', resourceName: 'pay' })
      ).unseen.join(),
    ).toContain('allow.everyone.if.no.acl.found');
  });

  if (!isOpen)
    test('exported commands make Kafka’s own tool create exactly the generated ACLs', async () => {
      const { call } = await operator({ bootstrap: [broker.bootstrap] });
      const principal = 'User:CN=Ann O\'Neil,OU="$(id)"';
      const { acls } = await call('access.generate', {
        role: 'streams',
        principal,
        name: '-app `x`',
        reads: ['pay.*'],
        host: '10.0.0.7',
      });
      const { java, classPath } = await ensureKafka();
      const tool = `kafka-acls.sh() { "$JAVA" "$LOGGING" -cp "$JARS" org.apache.kafka.tools.AclCommand "$@"; }`;
      const env = {
        ...process.env,
        JAVA: java,
        LOGGING: TOOL_LOGGING,
        JARS: classPath,
        BOOTSTRAP: broker.bootstrap,
      };
      await promisify(execFile)(
        'bash',
        ['-ec', `${tool}\n${await call('access.export', { acls, format: 'kafka-acls' })}`],
        { env },
      );
      await call('access.refresh', {});
      expect(
        (await call('principals.get', { cluster: 'test', name: principal })).acls.map(aclKey).sort(),
      ).toEqual(acls.map(aclKey).sort());
    });
});
