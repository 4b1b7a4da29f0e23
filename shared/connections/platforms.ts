import type { Mechanism } from '../contract/clusters.ts';
import { problem } from '../problem.ts';

export interface Platform {
  label: string;
  /** Every preset turns TLS on. Null logs in with a client certificate. */
  mechanism: Mechanism | null;
  username?: string;
  /** What the platform calls the user name and the password. */
  terms?: [username: string, password: string];
  /** Added to an address that has none. Aiven gives each service its own. */
  port?: number;
  /** Its brokers' certificates are signed by a CA of the customer's own. */
  privateCa?: boolean;
  example: string;
  hosts: RegExp;
  /** Where the settings are found. */
  help: string;
}

export const PLATFORM_NAMES = ['confluent-cloud', 'msk', 'aiven', 'event-hubs', 'strimzi'] as const;
export type PlatformName = (typeof PLATFORM_NAMES)[number];

export const PLATFORMS: Record<PlatformName, Platform> = {
  'confluent-cloud': {
    label: 'Confluent Cloud',
    mechanism: 'PLAIN',
    terms: ['API key', 'API secret'],
    port: 9092,
    example: 'pkc-12345.eu-west-1.aws.confluent.cloud:9092',
    hosts: /\.confluent\.cloud\b/i,
    help: 'Use an API key of this cluster, or OAuth with the extensions logicalCluster and identityPoolId.',
  },
  msk: {
    label: 'Amazon MSK',
    mechanism: 'AWS_MSK_IAM',
    port: 9098,
    example: 'b-1.shop.abc123.c2.kafka.eu-west-1.amazonaws.com:9098',
    hosts: /\.kafka(-serverless)?\.[\w-]+\.amazonaws\.com\b/i,
    help: 'IAM is on port 9098 and SCRAM on 9096; with public access, on 9198 and 9196.',
  },
  aiven: {
    label: 'Aiven',
    mechanism: null,
    privateCa: true,
    example: 'kafka-shop.a.aivencloud.com:12345',
    hosts: /\.aivencloud\.com\b/i,
    help: "Download ca.pem, service.cert and service.key from the service's overview. SASL has another port.",
  },
  'event-hubs': {
    label: 'Azure Event Hubs',
    mechanism: 'PLAIN',
    username: '$ConnectionString',
    terms: ['User name', 'Connection string'],
    port: 9093,
    example: 'NAMESPACE.servicebus.windows.net:9093',
    hosts: /\.servicebus\.windows\.net\b/i,
    help: 'The password is the whole connection string of a shared access policy. The Basic tier has no Kafka.',
  },
  strimzi: {
    label: 'Strimzi',
    mechanism: 'SCRAM-SHA-512',
    port: 9093,
    privateCa: true,
    example: 'CLUSTER-kafka-bootstrap.NAMESPACE.svc:9093',
    hosts: /-kafka-(\w+-)?bootstrap\b/i,
    help: "The CA is ca.crt in the secret CLUSTER-cluster-ca-cert. The login is in the KafkaUser's secret.",
  },
};

export const platformOf = (bootstrap: string): PlatformName | undefined =>
  PLATFORM_NAMES.find((name) => PLATFORMS[name].hosts.test(bootstrap));

/** Gives the platform's port to each address of a list that has none. */
export const withPlatformPort = (bootstrap: string, { port }: Platform): string =>
  bootstrap.replace(/[^\s,;]+/g, (address) =>
    !port || /:\d+\/?$/.test(address) ? address : `${address.replace(/\/$/, '')}:${port}`,
  );

export const mskRegionOf = (bootstrap: string): string | undefined =>
  /\.kafka(?:-serverless)?\.([a-z\d-]+)\.amazonaws\.com\b/i.exec(bootstrap)?.[1]?.toLowerCase();

export const KERBEROS_UNSUPPORTED = problem(
  'unsupported-login',
  'Kerberos (GSSAPI) is not supported.',
  'Use a listener that takes SASL PLAIN, SCRAM, OAUTHBEARER or a client certificate.',
);
