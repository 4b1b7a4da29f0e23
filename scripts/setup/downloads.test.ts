import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, symlinkSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { cacheEntry } from './boot/cache.js';
import { downloadFile } from './boot/download.js';
import { fetchNode } from './boot/node.js';
import { findOnPath } from './boot/paths.js';
import { JavaMissingError } from './error.ts';
import { ensureJava } from './java.ts';
import { ensureKafka } from './kafka.ts';
import { folderWith } from './testing.ts';

let routes: Record<string, string | Buffer | ((response: ServerResponse) => void)>;
let requests: string[];
let base: string;
let cache: string;

beforeEach(async () => {
  routes = {};
  requests = [];
  const server = createServer((request, response) => {
    const path = request.url!.split('?')[0];
    requests.push(path);
    const route = routes[path];
    if (typeof route === 'function') route(response);
    else response.writeHead(route ? 200 : 404).end(route);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const name of ['NODE', 'KAFKA', 'TEMURIN']) vi.stubEnv(`HEADWATER_${name}_MIRROR`, `${base}/`);
  vi.stubEnv('HEADWATER_CACHE_DIR', (cache = folderWith()));

  // A machine with tar and nothing else, so no fallback can reach the network.
  const bin = folderWith();
  for (const tool of ['tar', 'gzip']) symlinkSync(findOnPath(tool)[0], join(bin, tool));
  for (const name of ['JAVA_HOME', 'MAMBA_EXE']) vi.stubEnv(name, undefined);
  vi.stubEnv('PATH', bin);
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const tarball = (files: Record<string, string>) =>
  execFileSync('tar', ['-czf', '-', '-C', folderWith(files), '.']);
const digest = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes).digest('hex');
const javaScript = (version: string) =>
  `#!/bin/sh\nprintf '    java.home = %s\\n    java.specification.version = ${version}\\n' "\${0%/bin/java}" >&2`;
const jdk = (version: string) => folderWith({ 'bin/java': javaScript(version), 'bin/javac': '' });

const KAFKA_PATH = '/4.3.1/kafka_2.13-4.3.1.tgz';
function publishKafka() {
  vi.stubEnv('JAVA_HOME', jdk('17'));
  const archive = tarball({ 'kafka_2.13-4.3.1/libs/kafka_2.13-4.3.1.jar': 'jar' });
  const groups = digest('sha512', archive)
    .toUpperCase()
    .replace(/.{8}/g, '$& ')
    .replace(/.{54}/g, '$&\n    ');
  routes[`${KAFKA_PATH}.sha512`] = `kafka_2.13-4.3.1.tgz: ${groups}\n`;
  return (routes[KAFKA_PATH] = archive);
}

test('Kafka is downloaded once, however many ask at the same time or later', async () => {
  publishKafka();
  const results = [
    ...(await Promise.all([ensureKafka(), ensureKafka(), ensureKafka()])),
    await ensureKafka(),
  ];
  for (const { classPath } of results) expect(classPath).toBe(join(cacheEntry('kafka-4.3.1'), 'libs', '*'));
  expect(requests).toEqual([`${KAFKA_PATH}.sha512`, KAFKA_PATH]);
  expect(readdirSync(cache)).toHaveLength(1);
});

test.each([
  ['an altered archive', /does not match its published sha512/, (r, bytes) => r.end(bytes.subarray(1))],
  ['a server error', /HTTP 503/, (r) => r.writeHead(503).end()],
  [
    'a dropped connection',
    /Cannot download .*\.tgz: /,
    (r, bytes) =>
      r.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 9), () => r.destroy()),
  ],
])('%s is reported, leaves nothing behind, and the next try works', async (_, message, respond) => {
  const archive = publishKafka();
  routes[KAFKA_PATH] = (response) => respond(response, archive);
  const error = await ensureKafka().catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'SetupError', message: expect.stringMatching(message) });
  expect(error.remedy).toContain('HEADWATER_KAFKA_MIRROR');
  expect(readdirSync(cache)).toEqual([]);

  routes[KAFKA_PATH] = archive;
  await ensureKafka();
  expect(readdirSync(join(cacheEntry('kafka-4.3.1'), 'libs'))).toEqual(['kafka_2.13-4.3.1.jar']);
});

test("a proxy's login page is not taken for a checksum", async () => {
  publishKafka();
  routes[`${KAFKA_PATH}.sha512`] = '<html>Sign in</html>';
  await expect(ensureKafka()).rejects.toThrow('holds no SHA-512');
});

test('a download that goes silent is given up', async () => {
  routes['/file'] = (response) => response.write('start');
  const download = downloadFile(`${base}/file`, join(cache, 'file'), { algorithm: 'sha256', hex: '' }, 200);
  await expect(download).rejects.toThrow('silent for 0.2 s');
});

test("Node comes from this platform's line of SHASUMS256.txt", async () => {
  const archive = tarball({ 'node-v24.9.0/bin/node': '#!/bin/sh\necho v24.9.0' });
  const file = `node-v24.9.0-${process.platform}-${process.arch}.tar.gz`;
  const other = `${'0'.repeat(64)}  node-v24.9.0-aix-ppc64.tar.gz`;
  routes['/latest-v24.x/SHASUMS256.txt'] = `${other}\n${digest('sha256', archive)}  ${file}\n`;
  routes[`/v24.9.0/${file}`] = archive;
  expect(await fetchNode()).toBe(join(cacheEntry('node-24'), 'bin', 'node'));
});

test('an old Java in JAVA_HOME and a JRE are passed over for a JDK later on the PATH', async () => {
  const [jre, good] = [folderWith({ 'bin/java': javaScript('21') }), jdk('17')];
  vi.stubEnv('JAVA_HOME', jdk('1.8'));
  vi.stubEnv('PATH', `${jre}/bin:${good}/bin`);
  expect(await ensureJava()).toBe(join(good, 'bin', 'java'));
  expect(requests).toEqual([]);
});

test.each(['.', 'Contents/Home'])('without Java, Temurin is fetched (home in %s)', async (home) => {
  const archive = tarball({ [`jdk/${home}/bin/java`]: javaScript('21'), [`jdk/${home}/bin/javac`]: '' });
  const release = { binary: { package: { link: `${base}/jdk`, checksum: digest('sha256', archive) } } };
  routes = { '/v3/assets/latest/21/hotspot': JSON.stringify([release]), '/jdk': archive };
  expect(await ensureJava()).toBe(join(cacheEntry('jdk-21'), home, 'bin', 'java'));
});

test('where no Java can be had, the error is its own kind and names every source', async () => {
  const error = await ensureKafka().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(JavaMissingError);
  expect(error.message).toMatch(/Temurin: .*HTTP 404\n.*micromamba is not installed/);
});
