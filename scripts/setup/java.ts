import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached } from './boot/cache.js';
import { fromConda } from './boot/conda.js';
import { downloadArchive, downloadText, mirror } from './boot/download.js';
import { Interrupted } from './boot/error.js';
import { runTool } from './boot/exec.js';
import { EXE, findOnPath, isExecutable } from './boot/paths.js';
import { JavaMissingError, SetupError } from './error.ts';

const OLDEST_JAVA = 17;
const FETCHED_JAVA = 21;
/** Where a JDK keeps its home: Temurin, Temurin on macOS, conda, conda on Windows. */
const HOMES = ['.', 'Contents/Home', 'lib/jvm', 'Library/lib/jvm'];

/** The path of `java` in a JDK `oldest` or newer, with `keytool` beside it. Throws `JavaMissingError`. */
export async function ensureJava(oldest = OLDEST_JAVA): Promise<string> {
  const { JAVA_HOME } = process.env;
  for (const candidate of [...(JAVA_HOME ? [javaIn(JAVA_HOME)] : []), ...findOnPath('java')]) {
    try {
      return await checkJdk(candidate, oldest);
    } catch (error) {
      if (error instanceof Interrupted) throw error;
    }
  }
  return fetchJava(oldest);
}

/** A JDK of our own, whatever the machine has. */
export async function fetchJava(oldest = OLDEST_JAVA, cache?: string): Promise<string> {
  try {
    return await cached({
      name: `jdk-${FETCHED_JAVA}`,
      what: `Java ${FETCHED_JAVA}`,
      cache,
      find: (folder) => HOMES.map((home) => javaIn(join(folder, home))).find(isExecutable),
      check: (java) => checkJdk(java, oldest),
      sources: { Temurin: fromTemurin, 'conda-forge': fromConda(`openjdk=${FETCHED_JAVA}`) },
      remedy: `Install a JDK ${oldest} or newer (a JRE is not enough) and put it on the PATH or in JAVA_HOME.`,
    });
  } catch (error) {
    throw error instanceof SetupError ? new JavaMissingError(error.message, error.remedy) : error;
  }
}

const javaIn = (home: string) => join(home, 'bin', `java${EXE}`);

export const javaHomeOf = (java: string) => dirname(dirname(realpathSync(java)));

/** Asks Java itself for its home, because the PATH often holds only a shim. */
async function checkJdk(java: string, oldest: number): Promise<string> {
  const { stderr } = await runTool(java, ['-XshowSettings:properties', '-version'], { timeout: 60_000 });
  const property = (name: string) => new RegExp(`^\\s*${name} = (.*)$`, 'm').exec(stderr)?.[1]?.trim();
  const home = property('java.home');
  const isNewEnough = Number(property('java.specification.version')) >= oldest;
  if (home && isNewEnough && isExecutable(join(home, 'bin', `javac${EXE}`))) return javaIn(home);
  throw new Error(`${java} is not part of a JDK ${oldest} or newer.`);
}

async function fromTemurin(scratch: string): Promise<string> {
  const names: Record<string, string> = { darwin: 'mac', win32: 'windows', arm64: 'aarch64' };
  const query = new URLSearchParams({
    os: names[process.platform] ?? process.platform,
    architecture: names[process.arch] ?? process.arch,
    image_type: 'jdk',
  });
  const api = mirror('HEADWATER_TEMURIN_MIRROR') ?? 'https://api.adoptium.net';
  const releases: { binary: { package: { link: string; checksum: string } } }[] = JSON.parse(
    await downloadText(`${api}/v3/assets/latest/${FETCHED_JAVA}/hotspot?${query}`),
  );
  const archive = releases[0]?.binary.package;
  if (!archive) throw new Error(`Temurin has no build for ${process.platform} on ${process.arch}.`);
  return downloadArchive(archive.link, { algorithm: 'sha256', hex: archive.checksum }, scratch);
}
