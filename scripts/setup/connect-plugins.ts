import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { ensureJava } from './java.ts';
import { fromMaven } from './kafka.ts';
import { fromMavenArchive, MAVEN_REMEDY } from './maven-archive.ts';

/** Each runs in a class loader of its own, so their versions need not agree. */
const DEBEZIUM = {
  postgres: ['3.7.1.Final', '0b2ec2bb5b84dacf4501773aca754bba05c299ca2ae278985f1af260460af955'],
  jdbc: ['3.6.0.Final', 'c23af8d416f0f801ffb0271b1a8fd9b5360ff8d66b0dd650e066bb56ecfddc05'],
} as const;
const ICEBERG = '1.12.0';
const AWS = '2.59.7';

/** Iceberg publishes no plugin archive. This is the least that writes and reads Parquet in S3, with a catalog in PostgreSQL. */
const ICEBERG_ARTIFACTS = [
  ['org.apache.iceberg', 'iceberg-kafka-connect', ICEBERG],
  ['org.apache.iceberg', 'iceberg-aws', ICEBERG],
  ['org.apache.iceberg', 'iceberg-parquet', ICEBERG],
  ['software.amazon.awssdk', 's3', AWS, '*:netty-nio-client'],
  ['software.amazon.awssdk', 'apache-client', AWS],
  ['software.amazon.awssdk', 'sts', AWS, '*:*'],
  ['software.amazon.awssdk', 'kms', AWS, '*:*'],
  ['org.apache.hadoop', 'hadoop-common', '3.4.3', '*:*'],
  ['org.apache.hadoop', 'hadoop-mapreduce-client-core', '3.4.3', '*:*'],
  ['org.apache.hadoop.thirdparty', 'hadoop-shaded-guava', '1.5.0'],
  ['org.apache.commons', 'commons-collections4', '4.4'],
  ['com.fasterxml.woodstox', 'woodstox-core', '5.4.0'],
  ['org.postgresql', 'postgresql', '42.7.13'],
];

/** A folder for Connect's `plugin.path`. */
export async function ensureDebezium(connector: keyof typeof DEBEZIUM): Promise<string> {
  const [version, sha256] = DEBEZIUM[connector];
  const artifact = `debezium-connector-${connector}`;
  return cached({
    name: `${artifact}-${version}`,
    what: `${artifact} ${version}`,
    find: (folder) => (existsSync(join(folder, artifact, `${artifact}-${version}.jar`)) ? folder : undefined),
    sources: { Maven: fromMavenArchive(`io.debezium:${artifact}:${version}:tar.gz:plugin`, sha256) },
    remedy: MAVEN_REMEDY,
  });
}

/** A folder for Connect's `plugin.path`. The jars are in its `libs`. */
export const ensureIceberg = (): Promise<string> =>
  cached({
    name: `iceberg-kafka-connect-${ICEBERG}`,
    what: `the Iceberg sink ${ICEBERG}`,
    find: (folder) =>
      existsSync(join(folder, 'libs', `iceberg-kafka-connect-${ICEBERG}.jar`)) ? folder : undefined,
    sources: { Maven: async (scratch) => fromMaven(await ensureJava(), ICEBERG_ARTIFACTS, scratch) },
    remedy: MAVEN_REMEDY,
  });
