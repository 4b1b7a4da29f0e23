import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { ensureJava } from './java.ts';
import { fromMaven } from './kafka.ts';
import { MAVEN_REMEDY } from './maven-archive.ts';

const RANGER = '2.7.0';
export const RANGER_JAR = `ranger-plugins-common-${RANGER}.jar`;

/** The least that runs the policy engine. The plugin's own list brings all of Hadoop and a script engine. */
const ARTIFACTS = [
  ['org.apache.ranger', 'ranger-plugins-common', RANGER, '*:*'],
  ['org.apache.ranger', 'ranger-audit-core', RANGER, '*:*'],
  ['org.apache.hadoop', 'hadoop-client-api', '3.4.3', '*:*'],
  ['org.apache.hadoop', 'hadoop-client-runtime', '3.4.3', '*:*'],
  ['com.fasterxml.jackson.core', 'jackson-databind', '2.17.2'],
  ['com.google.code.gson', 'gson', '2.9.0'],
  ['commons-collections', 'commons-collections', '3.2.2'],
  ['commons-lang', 'commons-lang', '2.6'],
  ['commons-codec', 'commons-codec', '1.17.1'],
  ['commons-io', 'commons-io', '2.16.1'],
  ['org.apache.commons', 'commons-lang3', '3.14.0'],
  ['org.slf4j', 'slf4j-nop', '1.7.36'],
];

/** The folder of the jars of Ranger's policy engine. */
export const ensureRanger = (): Promise<string> =>
  cached({
    name: `ranger-plugins-common-${RANGER}`,
    what: `Ranger's policy engine ${RANGER}`,
    find: (folder) => (existsSync(join(folder, 'libs', RANGER_JAR)) ? join(folder, 'libs') : undefined),
    sources: { Maven: async (scratch) => fromMaven(await ensureJava(), ARTIFACTS, scratch) },
    remedy: MAVEN_REMEDY,
  });
