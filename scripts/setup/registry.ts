import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { runTool } from './boot/exec.js';
import { ensureJava, javaHomeOf } from './java.ts';
import { ensureMaven } from './kafka.ts';

const VERSION = '3.3.3';
const SHA256 = '8bc6751c76d963734224b01d5e7f84ccb3cb61c87d3bd77c36c35f10a5cbed63';
const OLDEST_JAVA = 21;
const COPY_GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy';

/** Apicurio Registry, and a Java that is new enough for it. */
export async function ensureRegistry(): Promise<{ java: string; jar: string }> {
  const java = await ensureJava(OLDEST_JAVA);
  const jar = await cached({
    name: `apicurio-registry-${VERSION}`,
    what: `Apicurio Registry ${VERSION}`,
    find: (folder) => [join(folder, 'quarkus-run.jar')].find((path) => existsSync(path)),
    sources: { Maven: fromMaven },
    remedy: "Check the network, or name a mirror in Maven's settings.xml.",
  });
  return { java, jar };
}

async function fromMaven(scratch: string): Promise<string> {
  // The machine's own Java trusts a company's proxy, which a freshly fetched one does not.
  const java = await ensureJava();
  const artifact = `-Dartifact=io.apicurio:apicurio-registry-app:${VERSION}:tar.gz:all`;
  await runTool(await ensureMaven(), ['-B', '-q', COPY_GOAL, artifact, '-DoutputDirectory=.'], {
    cwd: scratch,
    env: { ...process.env, JAVA_HOME: javaHomeOf(java) },
  });
  const archive = `apicurio-registry-app-${VERSION}-all.tar.gz`;
  const digest = createHash('sha256').update(readFileSync(join(scratch, archive)));
  if (digest.digest('hex') !== SHA256) throw new Error(`${archive} does not match its known checksum.`);
  const unpacked = join(scratch, 'registry');
  mkdirSync(unpacked);
  await runTool('tar', ['-xf', `../${archive}`, '--no-same-owner'], { cwd: unpacked });
  return unpacked;
}
