import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { testBroker, until } from '../../../tests/support/broker.ts';
import { openCli } from '../../../tests/support/cli.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { editorOf, newWorkspace } from '../../../tests/support/workspace.ts';

test.each([
  ['while the topic is being created', { answer: 'CreateTopics' }, 0],
  ['before the broker has the edit', { request: 'Produce' }, 0],
  ['before the acknowledgement arrives', { answer: 'Produce' }, 1],
])('a process killed %s loses nothing, and the edit is on the topic once', async (_, swallow, written) => {
  const workspace = newWorkspace();
  const tap = await startWiretap(testBroker().plaintext);
  const { dataDir, engine } = await workspace.laptop({ bootstrap: [tap.address] });
  await engine.close();

  tap.swallow = swallow;
  const child = openCli(dataDir).start('set', workspace.subject, 'owner', 'payments');
  onTestFinished(() => void child.kill('SIGKILL'));
  await until('the edit to be under way', () => tap.swallowed > 0);
  child.kill('SIGKILL');
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  tap.swallow = null;
  expect(await until('the topic', workspace.records)).toHaveLength(written);

  const restarted = editorOf(openLaptop({ dataDir }), workspace.subject);
  expect(await restarted.history()).toMatchObject([{ value: 'payments', state: 'queued' }]);
  expect(await restarted.exchange()).toMatchObject({ queued: 0, decisions: 1, lost: null });
  expect(await workspace.records()).toHaveLength(1);
  expect(await (await workspace.laptop()).show()).toMatchObject({ owner: 'payments' });
});

test('processes that edit one data folder at once all get through', async () => {
  const workspace = newWorkspace();
  const window = await workspace.laptop({}, { background: true });
  const tags = ['a', 'b', 'c'];
  const results = await Promise.all(
    tags.map((tag) => openCli(window.dataDir).json('tag', workspace.subject, tag)),
  );
  expect(results.flat()).toMatchObject(tags.map(() => ({ state: 'published' })));
  for (const each of [window, await workspace.laptop()]) expect(await each.show()).toMatchObject({ tags });
});
