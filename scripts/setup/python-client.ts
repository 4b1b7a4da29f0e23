import { ensurePython } from './python.ts';

/** A Python that has Confluent's client: the independent writer and reader of schema-encoded records. */
export const ensurePythonClient = (): Promise<string> =>
  ensurePython({
    name: 'python-client',
    what: "Confluent's client for Python",
    packages: ['confluent-kafka[avro,json,protobuf]==2.16.2', 'grpcio-tools==1.86.0', 'msgpack==1.2.4'],
    module: 'confluent_kafka.schema_registry.protobuf',
  });

/** A Python that has OpenLineage's own client. */
export const ensureOpenLineageClient = (): Promise<string> =>
  ensurePython({
    name: 'openlineage-client',
    what: "OpenLineage's client for Python",
    packages: ['openlineage-python==1.54.0'],
    module: 'openlineage.client',
  });
