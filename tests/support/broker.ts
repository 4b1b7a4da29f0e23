// What a real-broker test imports. Test files share one broker, so give everything a `unique` name.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { brokerTools } from './broker-tools.ts';
import type { Login, TestBroker } from './shared-broker.ts';

export { kafkaTool, runJava } from '../../scripts/kafka/java.ts';
export { freePorts } from '../../scripts/kafka/ports.ts';
export { until } from '../../scripts/kafka/until.ts';
export { bareKcat } from './broker-tools.ts';
export { startOwnBroker, type OwnBroker } from './own-broker.ts';
export type { Login, TestBroker };

export function testBroker(): TestBroker {
  const file = process.env.HEADWATER_TEST_BROKER;
  if (!file) throw new Error('No test broker runs. A test that needs one is named *.broker.test.ts.');
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** One of the PLAIN users 1 to 80, which start with no rights. Each test file keeps to numbers of its own. */
export function testUser(number: number): Login {
  const user = testBroker().users[`user${number}`];
  if (!user) throw new Error(`The test broker has no user${number}.`);
  return user;
}

export const unique = (prefix: string) => `${prefix}-${randomBytes(4).toString('hex')}`;

export const { kafka, withAdmin, kcat, createTopic, deleteTopic, produce, grant, revoke } = brokerTools(
  () => testBroker().plaintext,
);

/** The CLI's arguments that add this broker as the connection `test`. */
export const addTestBrokerArgs = (governanceTopic: string) => [
  'cluster',
  'add',
  'test',
  '--bootstrap',
  testBroker().plaintext,
  '--governance-topic',
  governanceTopic,
];
