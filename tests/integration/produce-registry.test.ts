import avro from 'avsc';
import { expect, onTestFinished, test } from 'vitest';
import { MASK } from '../../shared/payloads/payload.ts';
import { startOwnBroker, unique } from '../support/broker.ts';
import { openCli } from '../support/cli.ts';
import { startRegistry } from '../support/registry.ts';

test("produces by a subject's schema, whose tags mask the record with no sync", async () => {
  const [registry, broker] = await Promise.all([startRegistry(), startOwnBroker()]);
  onTestFinished(async () => void (await Promise.all([registry.stop(), broker.dispose()])));
  const topic = await broker.createTopic(unique('people'));
  const fields = [
    { name: 'email', type: 'string', 'confluent:tags': ['PII'] },
    { name: 'age', type: 'int' },
  ];
  const schema = { type: 'record', name: 'Person', fields };
  const id = await registry.register(`${topic}-value`, { schema });
  const cli = openCli();
  await cli.json(
    'cluster',
    'add',
    'test',
    '--bootstrap',
    broker.addresses.join(),
    '--registry',
    registry.url,
    '--mode',
    'full',
  );

  const good = '{"email":"a@b","age":7}';
  expect((await cli.pipe(`${good}\n{"email":"c@d","age":"old"}`, 'produce', topic, '--yes')).stderr).toMatch(
    /Line 2: .*value\.age/,
  );
  expect((await cli.pipe(good, 'produce', topic, '--yes')).code).toBe(0);
  const { stdout } = await broker.kcat(['-C', '-e', '-t', topic, '-s', 'value=>bIs', '-f', '%s']);
  expect(stdout).toBe(`0${id}${avro.Type.forSchema(schema as avro.Schema).toBuffer(JSON.parse(good))}`);

  expect(await cli.json('messages', topic)).toMatchObject([{ value: { email: MASK, age: 7 } }]);
  expect(await cli.run('messages', topic, '--format', 'raw')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('value.email'),
  });
  expect(await cli.json('messages', topic, '--reveal')).toMatchObject([{ value: { email: 'a@b' } }]);
  expect(await cli.json('activity', '--action', 'reveal')).toHaveLength(1);

  const wider = { ...schema, fields: [...fields, { name: 'city', type: 'string', default: '' }] };
  const widerId = await registry.register(`${topic}-value`, { schema: wider });
  const sides = ['--key', good, '--key-subject', `${topic}-value`, '--value', good, '--value-version', '1'];
  await cli.json('produce', topic, ...sides, '--yes');
  const last = await broker.kcat(['-C', '-e', '-o', '1', '-t', topic, '-s', '>bI', '-f', '%k %s']);
  expect(last.stdout).toBe(`0${widerId} 0${id}`);
});
