import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { ensurePythonClient } from '../../scripts/setup/python-client.ts';
import { AVRO_ORDER, PROTO_LINE, PROTO_ORDER } from '../formats/samples.ts';
import { startOwnBroker, unique, type OwnBroker } from '../support/broker.ts';
import { openCli } from '../support/cli.ts';
import { startRegistry, type TestRegistry } from '../support/registry.ts';

const PEER = fileURLToPath(new URL('../formats/peer.py', import.meta.url));
const prefix = unique('formats');
const CASES = [
  { name: 'avro', format: 'avro', json: AVRO_ORDER },
  { name: 'protobuf', format: 'protobuf', json: PROTO_ORDER, message: 'shop.Order' },
  { name: 'nested', format: 'protobuf', json: PROTO_LINE, message: 'shop.Order.Line' },
  { name: 'header', format: 'protobuf', json: PROTO_LINE, message: 'shop.Order.Line' },
  { name: 'json', format: 'json-schema', json: '{"id":12345678901234567890,"sku":"sku-1"}' },
].map((each) => ({ ...each, topic: `${prefix}.${each.name}` }));

let broker: OwnBroker;
let registry: TestRegistry;

async function peer(action: 'write' | 'read') {
  const args = ['-B', PEER, action, broker.bootstrap, registry.url, prefix];
  return (await runTool(await ensurePythonClient(), args, { env: { ...process.env, TZ: 'UTC' } })).stdout;
}

beforeAll(async () => {
  broker = await startOwnBroker();
  registry = await startRegistry();
  for (const { topic } of CASES) await broker.createTopic(topic);
  await peer('write');
});
afterAll(() => Promise.all([broker?.dispose(), registry?.stop()]));

async function connect() {
  const cli = openCli();
  await cli.json(
    'cluster',
    'add',
    'test',
    '--bootstrap',
    broker.bootstrap,
    '--registry',
    registry.url,
    '--mode',
    'full',
  );
  return cli;
}

test("reads what Confluent's client wrote, and finds it by its decoded value", async () => {
  const cli = await connect();
  for (const { topic, format, json, message } of CASES) {
    const { stdout } = await cli.run('messages', topic, '--json');
    expect(stdout).toContain(`"value":${json},`);
    expect(JSON.parse(stdout)).toMatchObject({
      valueFormat: format,
      valueSchema: { id: expect.any(Number), ...(message && { name: message }) },
    });
  }
  expect(await cli.json('messages', `${prefix}.*`, '--contains', 'PAID', '--count')).toEqual([2]);
});

test("Confluent's client reads what is produced from the same JSON", async () => {
  const cli = await connect();
  for (const { topic, json, message } of CASES)
    await cli.json(
      'produce',
      topic,
      '--value',
      json,
      ...(message ? ['--value-message', message] : []),
      '--yes',
    );
  const refused = await cli.run('produce', `${prefix}.json`, '--value', '{"sku":7}', '--yes');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('value.sku must be string') });
  const both = [true, true];
  expect(JSON.parse(await peer('read'))).toEqual({ avro: both, protobuf: both, nested: both, json: both });
});
