import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serveHttp } from './support/http-server.ts';
import { Headwater } from '../client/index.ts';

const EVENT = { subject: 'orders', field: 'owner', value: 'payments' };
const fault = (code: string) => ({ code, message: 'It failed.', remedy: 'Mend it.', path: 'field' });
type Answer = [status: number, body: unknown, headers?: Record<string, string>] | 'drop' | 'hang';

async function answering(answers: Answer[], options = {}) {
  const seen: { url?: string; key: unknown; body: string; atMs: number }[] = [];
  const { url } = await serveHttp(async (request, response) => {
    const { url, headers } = request;
    const answer = answers[seen.length] ?? 'hang';
    seen.push({ url, key: headers['idempotency-key'], body: await text(request), atMs: Date.now() });
    if (answer === 'drop') request.socket.destroy();
    else if (answer !== 'hang') response.writeHead(answer[0], answer[2]).end(JSON.stringify(answer[1]));
  });
  return { seen, client: new Headwater({ url: `${url}/under`, token: 'secret', ...options }) };
}

test('it tries again under one key, and waits as long as it is told', async () => {
  const receipt = { id: '1', outcome: 'written' };
  const { client, seen } = await answering([
    [429, fault('too-fast'), { 'retry-after': '1' }],
    'drop',
    [200, receipt],
    [200, receipt],
  ]);
  expect(await client.send(EVENT)).toEqual(receipt);
  await client.send(EVENT);
  expect(seen.map(({ key }) => key === seen[0]!.key)).toEqual([true, true, true, false]);
  expect(seen[1]!.atMs - seen[0]!.atMs).toBeGreaterThanOrEqual(1000);
  expect(seen[2]).toMatchObject({ url: '/under/api/v1/events', body: JSON.stringify(EVENT) });
});

test.each<[Answer[], object]>([
  [
    [[400, fault('bad-input')]],
    { code: 'bad-input', status: 400, path: 'field', message: 'It failed. Mend it.' },
  ],
  [
    [
      [503, fault('busy')],
      [503, fault('timeout')],
    ],
    { code: 'timeout', status: 503 },
  ],
  [[[503, fault('denied'), { 'retry-after': '3600' }]], { code: 'denied' }],
  [[[307, null, { location: '/elsewhere' }]], { code: 'bad-answer', status: 307 }],
  [[[200, undefined]], { code: 'bad-answer', status: 200 }],
  [['drop', 'drop'], { code: 'unreachable', status: null }],
])('after %j it gives up with a clear error', async (answers, error) => {
  const { client, seen } = await answering(answers, { retries: 1 });
  await expect(client.send(EVENT)).rejects.toMatchObject({ name: 'HeadwaterError', ...error });
  expect(seen).toHaveLength(answers.length);
});

test.each<[Answer]>([['hang'], [[503, fault('busy'), { 'retry-after': '50' }]]])(
  'it can be aborted during %j',
  async (answer) => {
    const { client, seen } = await answering([answer]);
    const stop = new AbortController();
    const sending = client.send(EVENT, { signal: stop.signal });
    await expect.poll(() => seen.length).toBe(1);
    stop.abort(new Error('Shutting down'));
    await expect(sending).rejects.toThrow('Shutting down');
  },
);

test('a silent service times out, and bad options are refused without quoting them', async () => {
  const { client } = await answering([], { retries: 0, timeoutMs: 50 });
  await expect(client.deregister('a')).rejects.toThrow(/did not answer.*timeout/);
  expect(() => new Headwater({ url: 'https://a:pw@headwater.invalid', token: 't' })).toThrow(
    /^The url is not/,
  );
  expect(() => new Headwater({ url: 'https://headwater.invalid', token: undefined })).toThrow(
    /token is missing/,
  );
});
