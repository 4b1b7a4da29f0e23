import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { ensureJava } from './java.ts';
import { fromMavenArchive, MAVEN_REMEDY } from './maven-archive.ts';

const VERSION = '3.3.3';
const SHA256 = '8bc6751c76d963734224b01d5e7f84ccb3cb61c87d3bd77c36c35f10a5cbed63';
const OLDEST_JAVA = 21;

/** Apicurio Registry, and a Java that is new enough for it. */
export async function ensureRegistry(): Promise<{ java: string; jar: string }> {
  const java = await ensureJava(OLDEST_JAVA);
  const jar = await cached({
    name: `apicurio-registry-${VERSION}`,
    what: `Apicurio Registry ${VERSION}`,
    find: (folder) => [join(folder, 'quarkus-run.jar')].find((path) => existsSync(path)),
    sources: { Maven: fromMavenArchive(`io.apicurio:apicurio-registry-app:${VERSION}:tar.gz:all`, SHA256) },
    remedy: MAVEN_REMEDY,
  });
  return { java, jar };
}
