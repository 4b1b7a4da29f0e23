import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../tests/support/scratch.ts';
import { loadConfig } from './config-file.ts';

function load(text: string) {
  const path = join(scratchDir(), 'headwater.yaml');
  writeFileSync(path, text);
  return loadConfig(path);
}

test('no file, an empty one and JSON all give the defaults, which keep to loopback', () => {
  const { config } = loadConfig(undefined);
  expect(config).toMatchObject({ host: '127.0.0.1', clusters: [] });
  expect(load('# Nothing yet\n').config).toEqual(config);
  expect(load('{\n\t"port": 1\n}').config).toEqual({ ...config, port: 1 });
  expect(load('# Ours\rport: 1\r').config.port).toBe(1);
});

test("paths go by the config's folder", () => {
  const { config, folder } = load(
    'tokensFile: secrets/t.json\nclusters: [{ name: a, properties: a.properties }]',
  );
  expect(config.tokensFile).toBe(join(folder, 'secrets/t.json'));
  expect(config.clusters[0]?.properties).toBe(join(folder, 'a.properties'));
});

test.each([
  ['port: 1\nlimits:\n  depth: deep', 'limits.depth (line 3): Invalid input: expected number'],
  ['port: 1\nprot: 2', 'prot (line 2): This key is not known'],
  ['clusters:\n  - name: a', 'clusters.0 (line 2): Give bootstrap, properties or both'],
  ['clusters: [{ name: a, bootstrap: x }, { name: a, bootstrap: y }]', 'Two clusters have one name'],
  ['port: 1\nport: 2', 'line 2: Map keys must be unique'],
  ['port: *nowhere', 'alias'],
  ['- 1', 'the top: Invalid input'],
])('%j is refused with its place', (text, complaint) => {
  expect(() => load(text)).toThrow(complaint);
});

test('a secret that was written in is not repeated', () => {
  for (const text of ['tls: { certificate: c, key: k, keyPassword: hunter2 }', 'tls: "hunter2'])
    expect(() => load(text)).toThrow(
      expect.objectContaining({ message: expect.not.stringContaining('hunter2') }),
    );
});

test('each part names a cluster that exists, and must if there are several', () => {
  const destination =
    'destinations:\n  - name: d\n    type: webhook\n    url: https://hook.invalid\n    secret: { env: S }';
  load(destination).checkClusters(['a']);
  load('').checkClusters(['a', 'b']);
  load(`${destination}\n    cluster: b`).checkClusters(['a', 'b']);
  expect(() => load(destination).checkClusters(['a', 'b'])).toThrow(
    'destinations.0.cluster (line 2): There is more',
  );
  expect(() => load(`${destination}\n    cluster: c`).checkClusters(['a'])).toThrow(
    'destinations.0.cluster (line 6): There is no cluster named c.',
  );
  expect(() => load('').checkClusters([])).toThrow('There is no cluster to serve.');
});
