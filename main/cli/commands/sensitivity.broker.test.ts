import { expect, test } from 'vitest';
import { createTopic, kcat, unique } from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedCli, goOffline } from '../../../tests/support/connected-cli.ts';

test("a leak fails a teammate's pipeline until it is cleared, and an unreachable cluster never passes", async () => {
  const [source, copy] = [unique('people'), unique('export')];
  const [ana] = await Promise.all([connectedCli(), createTopic(source), createTopic(copy)]);
  const [tagged] = await ana.json('tag', `${source}#value.email`, 'PII');
  const from = tagged.entities[0].id.replace(/#.*/, '');
  // Another program states the flow, as docs/governance-topic.md describes.
  const observation = {
    specversion: '1.0',
    id: 'flow',
    source: 'https://ci.example',
    time: new Date().toISOString(),
    type: 'headwater.metadata.observed.v1',
    subject: from,
    data: {
      field: `edge:feeds:${from.replace(source, copy)}`,
      value: true,
      grade: 'declared',
      detail: { fields: 'same' },
    },
  };
  await kcat(['-P', '-t', ana.topic, '-p', '0', '-k', 'flow'], { stdin: JSON.stringify(observation) });

  const ben = await connectedCli({ topic: ana.topic, user: 'ben' });
  const found = await ben.run('--json', 'leaks', '--certain');
  expect(found.code).toBe(3);
  expect(jsonLines(found.stdout)).toMatchObject([
    { kind: 'topic', tag: 'PII', places: [{ name: `${copy}#value.email` }] },
  ]);

  expect((await ana.run('clear', 'team:nobody', 'PII')).stderr).toContain('Nothing is known');
  await ana.json('clear', copy, 'PII');
  expect(jsonLines((await kcat(['-C', '-t', ana.topic, '-e', '-q'])).stdout).at(-1).data).toMatchObject({
    field: 'cleared:PII',
    value: true,
  });
  expect(await ben.run('leaks', '--certain')).toMatchObject({ code: 0, stdout: '' });

  await goOffline(ben);
  expect((await ben.run('leaks', '--certain')).code).toBe(1);
});
