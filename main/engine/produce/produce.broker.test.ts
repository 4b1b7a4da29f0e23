import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  createTopic,
  grant,
  kcat,
  produce,
  runJava,
  testBroker,
  testUser,
  unique,
  until,
} from '../../../tests/support/broker.ts';
import { connectedCli, loggedInAs } from '../../../tests/support/connected-cli.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { javaSource } from '../../../tests/support/messages.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { apply, plan, planFile } from '../../../tests/support/writing.ts';

const FULL = { mode: 'full' } as const;
const lines = (text: string) => text.split('\n').slice(0, -1);
const read = async (topic: string, format = '%s') =>
  lines((await kcat(['-C', '-e', '-Z', '-t', topic, '-f', `${format}\n`])).stdout);
const numbers = (count: number) => Array.from({ length: count }, (_, at) => `n${at}`);
const smallBatches = () => createTopic(unique('small'), { config: { 'max.message.bytes': 300 } });

test("a byte-exact export comes back the same, as Kafka's Java consumer reads it", async () => {
  const [from, to] = await Promise.all([createTopic(unique('from')), createTopic(unique('to'))]);
  const java = async (...args: string[]) =>
    (await runJava(javaSource('Records'), [args[0]!, testBroker().plaintext, args[1]!])).stdout;
  const [cli] = await Promise.all([connectedCli({ flags: ['--mode', 'full'] }), java('write', from)]);
  const exported = await cli.run('messages', from, '--format', 'raw');
  const produced = await cli.pipe(exported.stdout, 'produce', to, '--yes');
  expect(produced).toMatchObject({ code: 0, stdout: expect.stringContaining('Wrote 2,020 records.') });
  expect(produced.stderr).toContain('older than the 7 d');
  const [before, after] = (await Promise.all([java('read', from), java('read', to)])).map((text) =>
    text.replace(/^\d+ /gm, ''),
  );
  expect(after).toBe(before);
});

test("keys go where Kafka's Java producer puts them", async () => {
  const topic = await createTopic(unique('keys'), { partitions: 7 });
  const keys = Array.from({ length: 60 }, (_, length) => randomBytes(length).toString('hex'));
  const { stdout } = await runJava(javaSource('Keys'), [
    testBroker().plaintext,
    topic,
    ...keys.map((key) => `x${key}`),
  ]);
  const laptop = await connectedLaptop(FULL);
  const input = keys.map((key, at) => JSON.stringify({ key, keyFormat: 'hex', value: `ours ${at}` }));
  await apply(laptop, await planFile(laptop, topic, input.join('\n')));
  expect((await read(topic, '%s %p')).filter((line) => line.startsWith('ours')).sort()).toEqual(
    lines(stdout)
      .map((partition, at) => `ours ${at} ${partition}`)
      .sort(),
  );
});

test('the command writes only in full mode, when confirmed, and when the whole input is good', async () => {
  const topic = await createTopic(unique('orders'), { partitions: 2 });
  const cli = await connectedCli();
  const one = ['produce', topic, '--key', 'k', '--value', '{"n":1.0}', '-H', 'a=1', '-H', 'a', '-p', '1'];
  expect(await cli.run(...one, '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('metadata mode'),
  });
  await cli.json('cluster', 'edit', '--mode', 'full');
  const [unconfirmed, bad, masked, missing] = await Promise.all([
    cli.pipe('a\nb\n', 'produce', topic),
    cli.pipe('{"key":"a","value":1}\n{"key":"b","value":1,"partition":2}\n', 'produce', topic, '--yes'),
    cli.pipe('{"a":1}\n{"a":"••••••"}', 'produce', topic, '--yes'),
    cli.run('produce', `${topic}-typo`, '--value', 'x', '--yes'),
  ]);
  expect(unconfirmed).toMatchObject({ code: 1, stdout: expect.stringContaining('Records: 2') });
  expect(bad).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Line 2: ${topic} has no partition 2.`),
  });
  expect(masked).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Line 2: The value holds the mask'),
  });
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('no topic named') });
  expect((await kcat(['-L'])).stdout).not.toContain(`${topic}-typo`);
  expect(await cli.json(...one, '--yes')).toMatchObject([
    { state: 'done', partitions: [{ partition: 1, firstOffset: '0' }] },
  ]);
  expect(await read(topic, '%p %k %s %h')).toEqual(['1 k {"n":1.0} a=1,a=NULL']);
});

test('a reader that leaves during the plan does not end the write', async () => {
  const [topic, cli] = await Promise.all([
    createTopic(unique('piped')),
    connectedCli({ flags: ['--mode', 'full'] }),
  ]);
  const child = cli.start('produce', topic, '--value', 'x', '--yes');
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(await cli.json('messages', topic)).toMatchObject([{ value: 'x' }]);
});

test('WRITE on the topic is enough, and without it nothing is written', async () => {
  const [topic, other] = await Promise.all([createTopic(unique('open')), createTopic(unique('closed'))]);
  const user = testUser(32);
  await grant(user.username, { topic, operations: ['WRITE'] }, { topic: other, operations: ['READ'] });
  const cli = await loggedInAs(await connectedCli({ flags: ['--mode', 'full'] }), user);
  const [allowed, denied] = await Promise.all(
    [topic, other].map((name) => cli.run('produce', name, '--value', 'x', '--yes')),
  );
  expect(allowed?.code).toBe(0);
  expect(denied).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Wrote 0 of 1 record.'),
    stderr: expect.stringContaining(`WRITE on topic ${other}`),
  });
});

describe('a long write', () => {
  test('keeps to the size of a batch, and when stopped says exactly how far it got', async () => {
    const [topic, laptop] = await Promise.all([smallBatches(), connectedLaptop(FULL)]);
    await expect(planFile(laptop, topic, `ok\n${randomBytes(400).toString('hex')}`)).rejects.toThrow(
      /^Line 2: The record takes/,
    );
    const input = ['compressible '.repeat(100), ...numbers(200)];
    const planned = await planFile(laptop, topic, input.join('\n'));
    let rounds = 0;
    const status = await apply(
      laptop,
      planned,
      () => ++rounds === 3 && laptop.call('produce.stop', { plan: planned.id }),
    );
    expect(status).toMatchObject({
      state: 'stopped',
      complete: status.written,
      partitions: [{ lastOffset: String(status.written - 1) }],
    });
    expect(await read(topic)).toEqual(input.slice(0, status.written));
    expect(await laptop.call('activity.list', {})).toMatchObject([{ action: 'produce', outcome: 'stopped' }]);
    await expect(apply(laptop, planned)).rejects.toThrow(/written already/);
  });

  test('writes nothing twice when an answer is lost, and admits what it cannot know', async () => {
    const [topic, tap] = await Promise.all([smallBatches(), startWiretap(testBroker().plaintext)]);
    const laptop = await connectedLaptop({ ...FULL, bootstrap: [tap.address] });
    async function loseAnAnswer(text: string) {
      const planned = await planFile(laptop, topic, text);
      Object.assign(tap, { swallow: { answer: 'Produce' }, swallowed: 0 });
      const writing = apply(laptop, planned);
      await until('an answer to be lost', () => tap.swallowed > 0);
      tap.swallow = null;
      return { planned, writing };
    }
    const first = await loseAnAnswer(numbers(50).join('\n'));
    tap.goOffline();
    await tap.goOnline();
    expect(await first.writing).toMatchObject({
      state: 'done',
      partitions: [{ firstOffset: '0', lastOffset: '49' }],
    });
    expect(await read(topic)).toEqual(numbers(50));

    const second = await loseAnAnswer('last');
    await laptop.call('produce.stop', { plan: second.planned.id });
    tap.goOffline();
    expect(await second.writing).toMatchObject({ state: 'failed', written: 0, unsure: 1 });
  });
});

test('a plan cannot be written in the name of another connection', async () => {
  const [topic, laptop] = await Promise.all([createTopic(unique('orders')), connectedLaptop()]);
  await laptop.call('clusters.add', { name: 'other', bootstrap: [testBroker().plaintext], ...FULL });
  const planned = await plan(laptop, { action: 'produce', cluster: 'test', topic, input: { value: 'x' } });
  await expect(apply(laptop, planned)).rejects.toThrow(/metadata mode/);
  await expect(apply(laptop, { ...planned, cluster: 'other' })).rejects.toThrow(/expired/);
  expect(await read(topic)).toEqual([]);
});

test('a resend copies masked bytes, and says so when they land unmasked', async () => {
  const [from, to, laptop] = await Promise.all([
    createTopic(unique('from')),
    createTopic(unique('to')),
    connectedLaptop(FULL),
  ]);
  await produce(from, ['{"email":"a@b"}', 'skipped', { key: 'k', value: null }]);
  const { clusterId } =
    (await laptop.call('governance.exchange', { cluster: 'test' }), await laptop.call('clusters.get', {}));
  await laptop.call('metadata.edit', {
    targets: [{ entity: `kafka://${clusterId}/topic/${from}#value.email` }],
    changes: [{ field: 'tag:PII', value: true }],
  });
  const resend = (...offsets: string[]) =>
    plan(laptop, {
      action: 'resend',
      topic: from,
      to,
      positions: offsets.map((offset) => ({ partition: 0, offset })),
    });
  await expect(resend('0', '9')).rejects.toThrow(/no record at offset 9/);
  const planned = await resend('2', '0');
  expect(planned.warnings).toMatchObject([{ code: 'unmasks' }]);
  await apply(laptop, planned);
  expect(await read(to, '%k %s')).toEqual(['NULL {"email":"a@b"}', 'k NULL']);
  expect(await laptop.call('activity.list', {})).toMatchObject([
    { action: 'resend', fields: ['value.email'], outcome: 'done' },
  ]);
});

test('a redrive sends dead letters home, and refuses what their headers should not ask for', async () => {
  const [letters, home, cli] = await Promise.all([
    createTopic(unique('dlq')),
    createTopic(unique('home')),
    connectedCli({ flags: ['--mode', 'full'] }),
  ]);
  const letter = (topic: string) => ({
    key: 'k',
    value: topic,
    headers: { trace: 't', '__connect.errors.topic': topic, '__connect.errors.stage': 'TASK_PUT' },
  });
  await produce(letters, [
    ...[home, cli.topic, '__consumer_offsets', letters, `${home}-gone`].map(letter),
    'no headers',
  ]);
  const preview = await cli.run('--json', 'redrive', letters, '--all', '--dry-run');
  expect(JSON.parse(preview.stdout).moves.map(({ to, refusal }: any) => to?.topic ?? refusal)).toEqual([
    home,
    ...[/system's own/, /system's own/, /same topic/, /no topic named/, /no dead-letter headers/].map(
      (text) => expect.stringMatching(text),
    ),
  ]);
  await cli.json('redrive', letters, '--where', `value = '${home}'`, '--yes');
  expect(await read(home, '%k %s %h')).toEqual([`k ${home} trace=t`]);
  expect((await cli.run('redrive', letters, '0:0')).stderr).toContain('has redriven 1 record before');
  await cli.json('decoding', letters, '--value-format', 'json');
  expect((await cli.run('redrive', letters, '--where', 'value.id = 1')).stderr).toContain(
    '6 records could not be decoded',
  );
});

test('a JSON key that was read as JSON comes with a warning, since its spacing is gone', async () => {
  const [topic, cli] = await Promise.all([createTopic(unique('keys')), connectedCli()]);
  await produce(topic, [{ key: '{"id": 1}', value: 'a' }]);
  const file = join(cli.dataDir, 'read.jsonl');
  await cli.json('messages', topic, '--output', file);
  expect((await cli.run('produce', topic, '--file', file, '--dry-run')).stderr).toContain('--format raw');
});
