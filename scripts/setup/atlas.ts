import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './boot/cache.js';
import { ensureJava } from './java.ts';
import { fromMaven } from './kafka.ts';
import { MAVEN_REMEDY } from './maven-archive.ts';

const VERSION = '2.4.0';

/** Atlas's models, its type system and the serializer of its notifications. The server itself is not on Maven. */
export async function ensureAtlasClasses(): Promise<{ java: string; classPath: string }> {
  const java = await ensureJava();
  const artifacts = [
    ['org.apache.atlas', 'atlas-intg', VERSION],
    ['org.apache.atlas', 'atlas-notification', VERSION, '*:*'],
  ];
  const folder = await cached({
    name: `atlas-classes-${VERSION}`,
    what: `Atlas's classes ${VERSION}`,
    find: (home) => (existsSync(join(home, 'libs', `atlas-intg-${VERSION}.jar`)) ? home : undefined),
    sources: { Maven: (scratch) => fromMaven(java, artifacts, scratch) },
    remedy: MAVEN_REMEDY,
  });
  return { java, classPath: join(folder, 'libs', '*') };
}
