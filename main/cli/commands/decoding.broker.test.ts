import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { framed, hex } from '../../../tests/formats/decoding.ts';
import { AVRO_ORDER, fixturePath, written } from '../../../tests/formats/samples.ts';
import { createTopic, produce, unique } from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';

test('a local schema decodes with no registry: once, then saved, until its file goes', async () => {
  const [cli, topic] = await Promise.all([connectedCli(), createTopic(unique('avro'))]);
  await produce(topic, [
    { key: hex('0000002a'), value: framed(7, written('avro')) },
    { value: written('avro') },
    { value: 'sku-1;north;12' },
  ]);
  const dir = scratchDir();
  cpSync(fixturePath(''), dir, { recursive: true });
  const file = join(dir, 'order.avsc');

  expect(await cli.json('messages', topic)).toMatchObject([
    {
      key: '0000002a',
      keyFormat: 'hex',
      keyGuess: { format: 'int32', value: 42 },
      valueError: expect.stringContaining('no schema registry'),
    },
    { valueFormat: 'hex' },
    { value: 'sku-1;north;12', valueFormat: 'csv', valueFields: { c1: 'sku-1', c3: '12' } },
  ]);

  const { stdout } = await cli.run('messages', topic, '--value-schema', file, '--json');
  expect(stdout.split(`"value":${AVRO_ORDER},`)).toHaveLength(3);
  expect(jsonLines(stdout)[0].valueSchema).toEqual({ file, name: 'shop.Order' });

  await cli.json('decoding', topic, '--value-schema', file, '--key-format', 'int32');
  const { stdout: table } = await cli.run('messages', topic);
  expect(table).toMatch(/ 42 +\{"id":9223372036854775807/);
  expect(table).toContain('sku-1;north;12 [value not decoded: Not Avro of');

  rmSync(file);
  const moved = await cli.run('messages', topic);
  expect(moved.code).toBe(1);
  expect(moved.stderr).toContain(`${file}: there is no such file`);
  expect(moved.stderr).toContain('headwater decoding');
  expect(await cli.json('decoding', topic, '--clear')).toEqual([
    { topic, key: { format: 'auto' }, value: { format: 'auto' } },
  ]);
});
