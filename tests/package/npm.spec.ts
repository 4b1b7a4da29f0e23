import { expect, test } from '@playwright/test';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { runNpm } from '../../scripts/setup/boot/node.js';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { sandboxConfig } from '../e2e/support/app.ts';

let folder: string;
test.beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'headwater-npm-'))));
test.afterEach(() => rmSync(folder, { recursive: true, force: true }));

const SOURCES = {
  async 'the tarball'() {
    await runNpm(['pack', '--pack-destination', folder], ROOT);
    return join(folder, readdirSync(folder)[0]!);
  },
  // A repository of the working tree, so that what is not yet committed is tested too.
  async 'a git URL'() {
    const repository = join(folder, 'headwater.git');
    await runTool('git', ['init', '--bare', repository]);
    const git = [
      '--git-dir',
      repository,
      '--work-tree',
      ROOT,
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.com',
    ];
    await runTool('git', [...git, 'add', '--all'], { cwd: ROOT });
    await runTool('git', [...git, 'commit', '--no-gpg-sign', '--no-verify', '--message', 'Test'], {
      cwd: ROOT,
    });
    return `git+${pathToFileURL(repository).href}`;
  },
};

for (const [name, source] of Object.entries(SOURCES))
  test(`npm installs a working command and client from ${name}`, async () => {
    test.setTimeout(600_000);
    const from = await source();
    writeFileSync(join(folder, 'package.json'), '{}');
    await runNpm(['install', from], folder);

    const options = { cwd: folder, env: { ...process.env, HEADWATER_KEYCHAIN: 'off' } };
    const headwater = (...words: string[]) =>
      runTool(
        join(folder, 'node_modules/.bin/headwater'),
        ['--data-dir', 'data', '--json', ...words],
        options,
      );
    await headwater('cluster', 'add', 'shop', '--config', sandboxConfig());
    const { stdout } = await headwater('messages', 'orders.created', '--last', '1');
    expect(JSON.parse(stdout).value).toHaveProperty('orderId');

    const script = "import('headwater/client').then(({ Headwater }) => console.log(typeof Headwater))";
    expect((await runTool(process.execPath, ['-e', script], options)).stdout).toBe('function\n');
  });
