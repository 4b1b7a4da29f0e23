import { existsSync, globSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached } from './boot/cache.js';
import { fromConda } from './boot/conda.js';
import { EXE, findOnPath, isExecutable } from './boot/paths.js';
import { ensureJava, fetchJava, javaHomeOf } from './java.ts';
import { fromMavenArchive, MAVEN_REMEDY } from './maven-archive.ts';
import { isReachable, serverCache } from './unprivileged.ts';

const OPENSEARCH_VERSION = '2.19.6';
const OPENSEARCH_SHA256 = '71d6d8b1c637f3faecda0752b184b1cc526fc6eaad59ec1408c6327bb00b9293';
/** OpenSearch 2 needs the security manager, which Java 24 took out. */
const NEWEST_JAVA_FOR_OPENSEARCH = 23;

const holdsPostgres = (bin: string) =>
  ['postgres', 'initdb', 'psql'].every((program) => isExecutable(join(bin, program + EXE)));
const condaBins = (folder: string) => [join(folder, 'bin'), join(folder, 'Library', 'bin')];

/** The folder that holds `postgres`, `initdb` and `psql`. */
export async function ensurePostgres(): Promise<string> {
  const onPath = findOnPath('postgres').map((program) => dirname(realpathSync(program)));
  // Debian keeps the server off the PATH.
  const installed = [...onPath, ...globSync('/usr/lib/postgresql/*/bin').sort().reverse()];
  return (
    installed.find((bin) => holdsPostgres(bin) && isReachable(bin)) ??
    cached({
      name: 'postgresql',
      what: 'PostgreSQL',
      cache: serverCache(),
      find: (folder) => condaBins(folder).find(holdsPostgres),
      sources: { 'conda-forge': fromConda('postgresql>=15') },
      remedy: 'Put PostgreSQL 15 or newer, or micromamba, on the PATH.',
    })
  );
}

function suitsOpenSearch(java: string): boolean {
  const release = join(javaHomeOf(java), 'release');
  const version = existsSync(release) && /^JAVA_VERSION="(\d+)/m.exec(readFileSync(release, 'utf8'))?.[1];
  return isReachable(java) && Boolean(version) && Number(version) <= NEWEST_JAVA_FOR_OPENSEARCH;
}

/** OpenSearch with no plugins, and a Java that it runs on. */
export async function ensureOpenSearch(): Promise<{ java: string; home: string }> {
  const usual = await ensureJava();
  const java = suitsOpenSearch(usual) ? usual : await fetchJava(undefined, serverCache());
  const name = `opensearch-${OPENSEARCH_VERSION}`;
  const archive = `org.opensearch.distribution.integ-test-zip:opensearch:${OPENSEARCH_VERSION}:zip`;
  const home = await cached({
    name,
    what: `OpenSearch ${OPENSEARCH_VERSION}`,
    cache: serverCache(),
    find: (folder) => [join(folder, name)].find((path) => existsSync(join(path, 'lib', `${name}.jar`))),
    sources: { Maven: fromMavenArchive(archive, OPENSEARCH_SHA256) },
    remedy: MAVEN_REMEDY,
  });
  return { java, home };
}

/** The path of `weed`: SeaweedFS, which speaks S3. */
export async function ensureSeaweed(): Promise<string> {
  return (
    findOnPath('weed')[0] ??
    cached({
      name: 'seaweedfs',
      what: 'SeaweedFS',
      find: (folder) =>
        condaBins(folder)
          .map((bin) => join(bin, `weed${EXE}`))
          .find(isExecutable),
      sources: { 'conda-forge': fromConda('--no-deps', 'seaweedfs>=4') },
      remedy: "Put SeaweedFS's weed, or micromamba, on the PATH.",
    })
  );
}
