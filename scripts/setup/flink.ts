import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { ensureJava } from './java.ts';
import { fromMaven } from './kafka.ts';
import { MAVEN_REMEDY } from './maven-archive.ts';

const VERSION = '2.2.1';
const KAFKA_CONNECTOR = '5.0.0-2.2';

/** What Flink's distribution has in `lib` and `opt`, with the jar that users add for Kafka. */
const ARTIFACTS = [
  ...[
    'clients',
    'table-api-java-bridge',
    'table-planner-loader',
    'table-runtime',
    'json',
    'connector-base',
  ].map((name) => ['org.apache.flink', `flink-${name}`, VERSION]),
  ['org.apache.flink', 'flink-sql-gateway', VERSION],
  ['org.apache.flink', 'flink-sql-connector-kafka', KAFKA_CONNECTOR, '*:*'],
];

/** A Java, and a folder of jars with Flink, its SQL Gateway and its Kafka connector. */
export async function ensureFlink(): Promise<{ java: string; libs: string }> {
  const java = await ensureJava();
  const libs = await cached({
    name: `flink-${VERSION}`,
    what: `Apache Flink ${VERSION}`,
    find: (folder) =>
      [join(folder, 'libs')].find((each) => existsSync(join(each, `flink-json-${VERSION}.jar`))),
    sources: { Maven: (scratch) => fromMaven(java, ARTIFACTS, scratch) },
    remedy: MAVEN_REMEDY,
  });
  return { java, libs };
}
