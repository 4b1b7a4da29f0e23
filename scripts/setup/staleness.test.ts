import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isInstallComplete } from './boot/dependencies.js';
import { isSupportedNode } from './boot/node-version.js';
import { fingerprint } from './build.ts';
import { folderWith } from './testing.ts';

test('Node is supported from 22.22 and from 24.6', () => {
  const supported = ['22.22.0', 'v24.6.0', '24.16.1', '25.0.0'];
  const unsupported = ['18.20.4', '20.30.0', '22.3.0', '22.21.9', '23.11.0', '24.5.0', ''];
  expect([...supported, ...unsupported].filter(isSupportedNode)).toEqual(supported);
});

test.each([
  ['an edit of the same length', true, (at) => utimesSync(at('main/deep/a.ts'), 1, 1)],
  ['a new file', true, (at) => writeFileSync(at('main/b.sql'), '')],
  ['a rename', true, (at) => renameSync(at('main/deep/a.ts'), at('main/deep/b.ts'))],
  ['a deletion', true, (at) => rmSync(at('main/deep/a.ts'))],
  ['a new test', false, (at) => writeFileSync(at('main/a.test.ts'), '')],
  ["another environment's source", false, (at) => writeFileSync(at('renderer/a.ts'), 'changed')],
])('after %s, the build is stale: %s', (_, isStale, change) => {
  const root = folderWith({ 'main/deep/a.ts': 'a', 'renderer/a.ts': '' });
  const before = fingerprint(root, ['main', 'absent']);
  change((path) => join(root, path));
  expect(fingerprint(root, ['main', 'absent']) !== before).toBe(isStale);
});

const plain = { version: '1.0.0' };
const native = { ...plain, optional: true, os: [process.platform], cpu: [process.arch] };

test.each([
  ['everything is there', true, { a: plain, native }],
  ['a package is missing', false, { native }],
  ['a package is at another version', false, { a: { version: '0.9.0' }, native }],
  ["this machine's native package was left out", false, { a: plain }],
  ['the install was cut short', false, undefined],
])('when %s, node_modules is complete: %s', (_, isComplete, installed) => {
  const list = (packages: object) =>
    JSON.stringify({
      packages: Object.fromEntries(
        Object.entries(packages).map(([name, entry]) => [`node_modules/${name}`, entry]),
      ),
    });
  const root = folderWith({
    'package-lock.json': list({ a: plain, native, foreign: { ...native, os: ['aix'] } }),
    'node_modules/a/package.json': '{}',
    'node_modules/native/package.json': '{}',
    ...(installed && { 'node_modules/.package-lock.json': list(installed) }),
  });
  expect(isInstallComplete(root)).toBe(isComplete);
});
