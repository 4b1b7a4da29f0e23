// The discovery tests as they are, on a Kafka 3 broker in the shared one's place.
import { afterAll } from 'vitest';
import { KAFKA_3_VERSION } from '../../scripts/setup/kafka.ts';
import { startSharedBroker } from '../support/shared-broker.ts';

const { file, stop } = await startSharedBroker(undefined, KAFKA_3_VERSION);
process.env.HEADWATER_TEST_BROKER = file;
afterAll(stop);
await import('../../main/engine/discovery/discovery.broker.test.ts');
