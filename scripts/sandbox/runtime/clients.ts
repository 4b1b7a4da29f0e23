import { kafkaClient } from '../../kafka/client.ts';
import { bootstrapOf, loginOf, type Settings } from '../settings.ts';

export interface Identity {
  user: string;
  clientId: string;
}

export const kafkaAs = (settings: Settings, { user, clientId }: Identity) =>
  kafkaClient({
    clientId,
    brokers: [bootstrapOf(settings)],
    sasl: { mechanism: 'plain', ...loginOf(settings, user) },
  });

/** Options for `@platformatic/kafka`, which covers what kafkajs lacks: quotas and the KIP-848 protocol. */
export const platformaticOptions = (settings: Settings, { user, clientId }: Identity) => ({
  clientId,
  bootstrapBrokers: [bootstrapOf(settings)],
  sasl: { mechanism: 'PLAIN' as const, ...loginOf(settings, user) },
  retries: 30,
  retryDelay: 200,
});
