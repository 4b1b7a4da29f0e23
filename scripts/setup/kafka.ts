import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached } from './boot/cache.js';
import { fromConda } from './boot/conda.js';
import { downloadArchive, downloadText, mirror } from './boot/download.js';
import { runTool } from './boot/exec.js';
import { findOnPath, IS_WINDOWS, isExecutable } from './boot/paths.js';
import { ensureJava, javaHomeOf } from './java.ts';

export const KAFKA_VERSION = '4.3.1';
/** The last line of Kafka 3, which the integration tests discover too. */
export const KAFKA_3_VERSION = '3.9.1';
const releaseOf = (version: string) => `kafka_2.13-${version}`;
/** Spelled out, or Maven reports a network failure as an unknown plugin. */
const COPY_GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
const artifactsOf = (version: string) => [
  ['org.apache.kafka', 'kafka_2.13', version],
  ['org.apache.kafka', 'kafka-tools', version],
  version.startsWith('3.')
    ? ['org.slf4j', 'slf4j-reload4j', '1.7.36']
    : ['org.apache.logging.log4j', 'log4j-slf4j-impl', '2.25.4'],
];

/** Java, and the class path of the broker and Kafka's tools. Throws `JavaMissingError` without Java. */
export async function ensureKafka(version = KAFKA_VERSION): Promise<{ java: string; classPath: string }> {
  const release = releaseOf(version);
  const java = await ensureJava();
  const customMirror = mirror('HEADWATER_KAFKA_MIRROR');
  // Apache moves a release to its slower archive once a newer one is out.
  const mirrors = customMirror
    ? [customMirror]
    : ['https://downloads.apache.org/kafka', 'https://archive.apache.org/dist/kafka'];
  const libs = await cached({
    name: `kafka-${version}`,
    what: `Kafka ${version}`,
    find: (folder) => (existsSync(join(folder, 'libs', `${release}.jar`)) ? join(folder, 'libs') : undefined),
    sources: {
      ...Object.fromEntries(
        mirrors.map((base) => [base, (scratch: string) => fromApache(base, version, scratch)]),
      ),
      Maven: (scratch) => fromMaven(java, artifactsOf(version), scratch),
    },
    remedy: `Check the network, install Maven, or set HEADWATER_KAFKA_MIRROR to a URL that serves ${version}/${release}.tgz and its .sha512.`,
  });
  return { java, classPath: join(libs, '*') };
}

/** The folder that holds an artifact and what it needs: Kafka's own, if Apache's release has it there. */
export async function ensureArtifact(
  what: string,
  group: string,
  artifact: string,
  version = KAFKA_VERSION,
): Promise<string> {
  const { java, classPath } = await ensureKafka();
  const holding = (libs: string) => (existsSync(join(libs, `${artifact}-${version}.jar`)) ? libs : undefined);
  return (
    holding(dirname(classPath)) ??
    cached({
      name: `${artifact}-${version}`,
      what,
      find: (folder) => holding(join(folder, 'libs')),
      sources: { Maven: (scratch) => fromMaven(java, [[group, artifact, version]], scratch) },
      remedy: 'Check the network, or install Maven.',
    })
  );
}

/** The class path of Kafka Streams, to go after Kafka's. */
export const ensureKafkaStreams = async (): Promise<string> =>
  join(await ensureArtifact('Kafka Streams', 'org.apache.kafka', 'kafka-streams'), '*');

/** Apache writes the file's name, then the digest in upper-case groups over several lines. */
export function parseSha512(text: string): string {
  const hex = /(?:^|:)([0-9a-f]{128})/i.exec(text.replace(/\s/g, ''))?.[1];
  if (!hex) throw new Error('The published checksum file holds no SHA-512.');
  return hex.toLowerCase();
}

async function fromApache(base: string, version: string, scratch: string): Promise<string> {
  const url = `${base}/${version}/${releaseOf(version)}.tgz`;
  const hex = parseSha512(await downloadText(`${url}.sha512`));
  return downloadArchive(url, { algorithm: 'sha512', hex }, scratch);
}

/** Gives a folder whose `libs` holds the artifacts. A fourth word names the `group:artifact` to leave out below one. */
export async function fromMaven(java: string, artifacts: string[][], scratch: string): Promise<string> {
  const coordinates = ([group, artifact, version]: string[]) =>
    `<groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>`;
  const exclusions = ([, , , left]: string[]) => {
    const [group, artifact] = left?.split(':') ?? [];
    return left
      ? `<exclusions><exclusion><groupId>${group}</groupId><artifactId>${artifact}</artifactId></exclusion></exclusions>`
      : '';
  };
  writeFileSync(
    join(scratch, 'pom.xml'),
    `<project>
      <modelVersion>4.0.0</modelVersion>${coordinates(['headwater', 'kafka', '1'])}
      <dependencies>${artifacts.map((each) => `<dependency>${coordinates(each)}${exclusions(each)}</dependency>`).join('')}</dependencies>
    </project>`,
  );
  const args = ['-B', '-q', '--strict-checksums', COPY_GOAL, '-DoutputDirectory=kafka/libs'];
  await runTool(await ensureMaven(), args, {
    cwd: scratch,
    env: { ...process.env, JAVA_HOME: javaHomeOf(java) },
  });
  return join(scratch, 'kafka');
}

export async function ensureMaven(): Promise<string> {
  const places = IS_WINDOWS ? ['Library/bin/mvn.cmd', 'Scripts/mvn.cmd'] : ['bin/mvn'];
  return (
    findOnPath('mvn')[0] ??
    cached({
      name: 'maven',
      what: 'Maven',
      find: (folder) => places.map((place) => join(folder, place)).find(isExecutable),
      sources: { 'conda-forge': fromConda('--no-deps', 'maven') },
      remedy: 'Install Maven.',
    })
  );
}
