import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createTopic, kcat, produce, testBroker, unique, until } from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';

async function connectedCli() {
  const cli = openCli();
  await cli.json('cluster', 'add', 'test', '--bootstrap', testBroker().plaintext);
  return cli;
}

test('prints the line that scripts depend on', async () => {
  const topic = await createTopic(unique('line'));
  const value = '{\n "id": 12345678901234567890, "price": 1.0, "a": 1, "a": 2, "__proto__": 1e400\n}';
  await produce(topic, [
    { key: 'k', value, timestamp: '1700000000000', headers: { trace: ['a', Buffer.from([0xff])] } },
    { key: '', value: null },
    { key: Buffer.from([0, 0, 0, 1]), value: '' },
    { value: 'null' },
  ]);
  const cli = await connectedCli();
  const { stdout } = await cli.run('--json', 'messages', topic);
  expect(stdout.split('\n')[0]).toBe(
    '{"partition":0,"offset":"0","timestamp":"2023-11-14T22:13:20.000Z","key":"k",' +
      '"value":{"id":12345678901234567890,"price":1.0,"a":1,"a":2,"__proto__":1e400},' +
      '"headers":[{"key":"trace","value":"a"},{"key":"trace","value":"ff","valueFormat":"hex"}],' +
      '"keyFormat":"text","valueFormat":"json","timestampMs":"1700000000000","timestampType":"create","transaction":null}',
  );
  expect(jsonLines(stdout).slice(1)).toMatchObject([
    { key: '', keyFormat: 'text', value: null, valueFormat: 'absent' },
    {
      key: '00000001',
      keyFormat: 'hex',
      keyGuess: { format: 'int32', value: 1 },
      value: '',
      valueFormat: 'text',
    },
    { key: null, keyFormat: 'absent', value: 'null', valueFormat: 'text' },
  ]);
  expect(await cli.json('messages', topic, '--last', '1', '--value-format', 'json')).toMatchObject([
    { value: null, valueFormat: 'json' },
  ]);
});

test('counts and searches the whole topic unless given a range', async () => {
  const topic = await createTopic(unique('count'), { partitions: 3 });
  const lines = Array.from(
    { length: 3000 },
    (_, n) => `{"n": ${n}, "at": "${n % 100 ? 'bar' : 'caf\\u00e9'}"}`,
  );
  await kcat(['-P', '-t', topic, '-z', 'lz4'], { stdin: lines.join('\n') });
  const cli = await connectedCli();
  const count = async (...args: string[]) => (await cli.run('messages', topic, '--count', ...args)).stdout;
  expect(await count()).toBe('3000\n');
  expect(await count('--contains', 'café')).toBe('30\n');
  expect(await count('--contains', 'u00e9')).toBe('0\n');
  expect(await count('--last', '7', '--contains', 'café')).toBe('7\n');
  expect(await count('--from', '1h', '--partition', '0,1', '-p', '2')).toBe('3000\n');
  expect(await cli.json('messages', topic, '--contains', 'café')).toHaveLength(30);
  expect((await cli.run('messages', topic, '--from', '1700000000000')).stderr).toContain(
    '--from @1700000000000',
  );
});

test('keeps control characters from the terminal', async () => {
  const topic = await createTopic(unique('control'));
  const noisy = 'red \x1b[31m, title \x1b]0;x\x07, C1 \x9b2J, \x7f, reversed \u202e, and a\nnew line';
  await produce(topic, [{ key: noisy, value: JSON.stringify({ noisy }), headers: { [noisy]: noisy } }]);
  const cli = await connectedCli();
  for (const args of [[], ['--json']])
    expect((await cli.run(...args, 'messages', topic)).stdout.replaceAll('\n', '')).not.toMatch(
      /[\p{Cc}\u202e]/u,
    );
  expect(await cli.json('messages', topic)).toMatchObject([{ key: noisy, value: { noisy } }]);
});

test('follows until Ctrl+C', async () => {
  const topic = await createTopic(unique('follow'));
  await produce(topic, ['before']);
  const child = (await connectedCli()).start('--json', 'messages', topic, '--last', '1', '--follow');
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  await until('the first record', () => stdout.includes('before'));
  await produce(topic, ['after']);
  await until('the second record', () => stdout.includes('after'));
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(jsonLines(stdout).map(({ value }) => value)).toEqual(['before', 'after']);
});

test('keeps a record on one line for every reader of lines', async () => {
  const topic = await createTopic(unique('separators'));
  const value = 'a\u2028b\u2029c\x85d\re';
  await produce(topic, [value]);
  const { stdout } = await (await connectedCli()).run('--json', 'messages', topic);
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(stdout).value).toBe(value);
});

test('ends quietly when its reader leaves', async () => {
  const topic = await createTopic(unique('pipe'));
  await kcat(['-P', '-t', topic], { stdin: `${'x'.repeat(200)}\n`.repeat(20_000) });
  const child = (await connectedCli()).start('messages', topic, '--from', 'earliest', '--follow');
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});

test('refuses wrong usage', async () => {
  const cli = await connectedCli();
  for (const args of [
    ['--last', 'many'],
    ['--last', '1', '--from', 'earliest'],
    ['--from', '2026-02-30'],
    ['--from', '99999999999999999999'],
    ['--count', '--follow'],
    ['--value-format', 'yaml'],
  ]) {
    const { code, stdout, stderr } = await cli.run('--json', 'messages', 'orders', ...args);
    expect({ args, code, stdout }).toEqual({ args, code: 2, stdout: '' });
    expect(JSON.parse(stderr).remedy).not.toBe('');
  }
});
