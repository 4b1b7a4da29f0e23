import { expect, test } from 'vitest';
import { z } from 'zod';
import { httpKeys } from '../../../shared/service/destinations/common.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { httpCaller, Postponed } from './http.ts';
import { Refused } from './sender.ts';
import { signedHeaders, signingKey } from './senders/webhook.ts';

function failureOf(settings: object, path = '') {
  const call = httpCaller('The webhook', z.object(httpKeys).parse(settings));
  return call({ path, body: {} }, new AbortController().signal).catch((error) => error);
}

test('only a status that blames the body is a refusal', async () => {
  const { url } = await serveHttp((request, response) => {
    const status = Number(request.url!.slice(1));
    response.writeHead(status, status === 429 ? { 'retry-after': '7' } : {}).end('hunter2');
  });
  const statuses = [302, 400, 401, 403, 404, 410, 413, 422, 429, 500, 503];
  const errors = await Promise.all(statuses.map((status) => failureOf({ url }, `/${status}`)));
  expect(statuses.filter((_, at) => errors[at] instanceof Refused)).toEqual([400, 413, 422]);
  expect(errors.filter((error) => error instanceof Postponed)).toMatchObject([{ waitMs: 7000 }]);
  expect(errors.map(({ problem }) => problem.message.slice(-4, -1))).toEqual(statuses.map(String));
  expect(JSON.stringify(errors)).not.toContain('hunter2');
});

test('a login follows no redirect, and no error shows a secret address', async () => {
  let strayRequests = 0;
  const elsewhere = await serveHttp((_request, response) => response.end(String(++strayRequests)));
  const logins: unknown[] = [];
  const { url } = await serveHttp((request, response) => {
    logins.push(request.headers.authorization);
    if (!request.url!.endsWith('/slow'))
      response.writeHead(307, { location: `${elsewhere.url}/hunter2` }).end();
  });
  Object.assign(process.env, { HEADWATER_TEST_URL: `${url}/T0/hunter2`, HEADWATER_TEST_TOKEN: 'hunter2' });
  const settings = { url: { env: 'HEADWATER_TEST_URL' }, login: { token: { env: 'HEADWATER_TEST_TOKEN' } } };
  const problems = [
    await failureOf(settings),
    await failureOf({ ...settings, timeoutSeconds: 0.1 }, '/slow'),
    await failureOf({ url: settings.login.token }),
  ].map(({ problem }) => problem);
  expect(problems.map(({ code }) => code)).toEqual([
    'destination-redirect',
    'destination-unreachable',
    'destination-address',
  ]);
  expect(JSON.stringify(problems)).not.toContain('hunter2');
  expect([logins[0], strayRequests]).toEqual(['Bearer hunter2', 0]);
});

test("a signature is that of the Standard Webhooks libraries' test vector, and a weak key is refused", () => {
  const key = signingKey('whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw');
  expect(
    signedHeaders([key], 'msg_p5jXN8AQM9LWM0D4loKWxJek', 1614265330, '{"test": 2432232314}'),
  ).toMatchObject({
    'webhook-signature': 'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  });
  expect(() => signingKey('whsec_c2hvcnQ=')).toThrow('24 or more bytes');
});
