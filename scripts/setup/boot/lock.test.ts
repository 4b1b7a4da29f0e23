import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../testing.ts';
import { withLock } from './lock.js';

function holdLock(cwd: string, work: string) {
  const script = `import { withLock } from ${JSON.stringify(new URL('lock.js', import.meta.url))};
    import fs from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    await withLock('lock', 'the test', async () => { ${work} });`;
  return spawn(process.execPath, ['--input-type=module', '-e', script], { cwd });
}

test('processes that find the lock of a killed one take it in turn', async () => {
  const folder = folderWith({ log: '' });
  const killed = holdLock(folder, `console.log('held'); await sleep(60_000);`);
  await once(killed.stdout, 'data');
  const work = `fs.appendFileSync('log', '('); await sleep(30); fs.appendFileSync('log', ')');`;
  const waiters = Array.from({ length: 5 }, () => once(holdLock(folder, work), 'exit'));
  killed.kill('SIGKILL');
  await Promise.all(waiters);
  expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('()'.repeat(5));
  expect(readdirSync(folder)).toEqual(['log']);
});

test("another machine's lock holds until its heartbeat stops", async () => {
  const holder = 'lock/999999999@elsewhere@id';
  const folder = folderWith({ [holder]: '' });
  let isSilent = false;
  setTimeout(() => {
    isSilent = true;
    utimesSync(join(folder, holder), 0, 0);
  }, 300);
  expect(await withLock(join(folder, 'lock'), 'the test', async () => isSilent)).toBe(true);
});

test('failed work releases the lock', async () => {
  const folder = folderWith();
  await expect(withLock(join(folder, 'lock'), 'x', () => Promise.reject(new Error('no')))).rejects.toThrow(
    'no',
  );
  expect(readdirSync(folder)).toEqual([]);
});

test('a cache folder that cannot be made is named, with the cure', async () => {
  const lock = join(folderWith({ file: '' }), 'file', 'lock');
  await expect(withLock(lock, 'x', async () => {})).rejects.toMatchObject({
    remedy: expect.stringContaining('HEADWATER_CACHE_DIR'),
  });
});
