import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Source } from './boot/cache.js';
import { runTool } from './boot/exec.js';
import { EXE } from './boot/paths.js';
import { ensureJava, javaHomeOf } from './java.ts';
import { ensureMaven } from './kafka.ts';

const COPY_GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy';

export const MAVEN_REMEDY = "Check the network, or name a mirror in Maven's settings.xml.";

/** A cache source that unpacks one archive, named as `group:artifact:version:type[:classifier]`. */
export const fromMavenArchive =
  (coordinates: string, sha256: string): Source =>
  async (scratch) => {
    // The machine's own Java trusts a company's proxy, which a freshly fetched one does not.
    const home = javaHomeOf(await ensureJava());
    const args = ['-B', '-q', COPY_GOAL, `-Dartifact=${coordinates}`, '-DoutputDirectory=download'];
    await runTool(await ensureMaven(), args, { cwd: scratch, env: { ...process.env, JAVA_HOME: home } });
    const [archive = ''] = readdirSync(join(scratch, 'download'));
    const digest = createHash('sha256').update(readFileSync(join(scratch, 'download', archive)));
    if (digest.digest('hex') !== sha256) throw new Error(`${archive} does not match its known checksum.`);
    const cwd = join(scratch, 'unpacked');
    mkdirSync(cwd);
    const path = `../download/${archive}`;
    if (archive.endsWith('.zip')) await runTool(join(home, 'bin', `jar${EXE}`), ['xf', path], { cwd });
    else await runTool('tar', ['-xf', path, '--no-same-owner'], { cwd });
    return cwd;
  };
