import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { ClusterSettings, MODES } from '../../shared/contract/clusters.ts';
import { OneCluster, type Effect } from '../../shared/contract/common.ts';
import { attempt } from '../../shared/problem.ts';
import { scratchDir } from '../../tests/support/scratch.ts';
import { Connections } from './clusters/connections.ts';
import type { Context } from './context.ts';
import { dispatch, dispatchStream } from './dispatcher.ts';
import { Store } from './store/store.ts';

/** One connection for each mode, named after it, and one method `run` with the given effect. */
function setUp(effect: Effect) {
  const dataDir = scratchDir();
  const store = new Store(dataDir);
  onTestFinished(() => store.close());
  const connections = new Connections(store);
  for (const mode of MODES)
    connections.save(
      ClusterSettings.parse({ name: mode, mode, color: 'blue', bootstrap: ['kafka.invalid:9092'] }),
    );
  const context = {
    dataDir,
    store,
    connections,
    author: '',
    now: () => '',
    closing: new AbortController().signal,
    emit: vi.fn(),
    logError: vi.fn(),
  } satisfies Context;
  const contract = { run: { effect, input: OneCluster, output: z.null() } };
  const run = vi.fn(() => null);
  const streams = {
    contract,
    handlers: {
      run: async function* () {
        yield run();
      },
    },
  };
  return {
    context,
    run,
    call: (input: unknown, name = 'run') => dispatch(context, { contract, handlers: { run } }, name, input),
    stream: (input: unknown) =>
      attempt(() => Array.fromAsync(dispatchStream(context, streams, 'run', input, context.closing))),
  };
}

test.each([
  ['read', ['ok', 'ok', 'ok']],
  ['local-write', ['ok', 'ok', 'ok']],
  ['metadata-write', ['read-only', 'ok', 'ok']],
  ['cluster-write', ['read-only', 'mode', 'ok']],
] as const)('a %s in read-only, metadata and full mode: %j', async (effect, expected) => {
  for (const way of ['call', 'stream'] as const) {
    const engine = setUp(effect);
    const replies = await Promise.all(MODES.map((cluster) => engine[way]({ cluster })));
    expect(replies.map((reply) => (reply.ok ? 'ok' : reply.problem.code))).toEqual(expected);
    expect(engine.run).toHaveBeenCalledTimes(expected.filter((each) => each === 'ok').length);
  }
});

test('bad input, an unknown cluster and an unknown method never reach a handler', async () => {
  const { call, run } = setUp('cluster-write');
  expect(await call({ cluster: 7 })).toMatchObject({
    problem: { code: 'bad-input', message: expect.stringMatching(/^cluster: /) },
  });
  expect(await call({ cluster: 'typo' })).toMatchObject({ problem: { code: 'unknown-cluster' } });
  expect(await call({}, 'constructor')).toMatchObject({ problem: { code: 'unknown-method' } });
  expect(run).not.toHaveBeenCalled();
});

test('a write announces a change, and a read does not', async () => {
  const [reading, writing] = [setUp('read'), setUp('local-write')];
  for (const { call } of [reading, writing]) await call({ cluster: 'full' });
  expect(reading.context.emit).not.toHaveBeenCalled();
  expect(writing.context.emit).toHaveBeenCalledExactlyOnceWith({ type: 'changed' });
});

test('an unexpected error becomes a problem and is logged', async () => {
  const { call, run, context } = setUp('read');
  const error = new TypeError('a bug');
  run.mockImplementation(() => {
    throw error;
  });
  expect(await call({ cluster: 'full' })).toMatchObject({ problem: { code: 'internal' } });
  expect(context.logError).toHaveBeenCalledWith('run', error);
});
