// Fuzzes a whole exchange with a server: all of its answers are right but one, which is JSON of another shape.
import * as fc from 'fast-check';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { attempt } from '../../shared/problem.ts';
import { serveHttp } from '../support/http-server.ts';
import { described, faultOf, RUNS, SEED } from './harness.ts';
import { misshapen } from './mutations.ts';

export interface Question {
  method: string;
  path: string;
  body: string;
  authorization: string;
}
type Answer = { status: number; json?: object };
export type Server = (question: Question) => Answer | Promise<Answer>;

export interface Client {
  /** Returns, or throws a `ProblemError`. */
  read: () => Promise<unknown>;
  /** What it has learnt, and keeps. */
  known: () => unknown;
}

/** What a gateway or another product may answer to anything. */
const FOREIGN = ['{"message":"Please sign in"}', '[{"message":"Please sign in"}]', 'null', '"ok"'];

/** By a pattern for the method and the path, of which the first that fits counts. */
export const answers =
  (table: Record<string, object>): Server =>
  ({ method, path }) => {
    const [, json] =
      Object.entries(table).find(([route]) => new RegExp(route).test(`${method} ${path}`)) ?? [];
    return json ? { status: 200, json } : { status: 404 };
  };

/** Without the ids that stand for Atlas's new entities, which count on from run to run. */
export const textOf = ({ method, path, body }: Omit<Question, 'authorization'>) =>
  `${method} ${path} ${body.replace(/"guid":"-\d+"/g, '"guid":"-"')}`;

export const standInAt =
  (url: string): Server =>
  async ({ method, path, body, authorization }) => {
    const headers = { authorization, 'content-type': 'application/json' };
    const answer = await fetch(url + path, { method, headers, body: body || undefined });
    return { status: answer.status, json: (await answer.json().catch(() => undefined)) as object };
  };

export async function fuzzConversation(server: Server, open: (url: string) => Promise<Client>) {
  const rightAnswers = new Map<string, Answer>();
  /** After a write, the same question has another answer. */
  const timesAsked = new Map<string, number>();
  let change: { question: string; json: string | Buffer } | undefined;
  const { url } = await serveHttp(async (request, response) => {
    const { method = '', url: path = '', headers } = request;
    const body = await text(request);
    const asked = textOf({ method, path, body });
    const question = `${asked} ${timesAsked.set(asked, (timesAsked.get(asked) ?? 0) + 1).get(asked)}`;
    const { status, json } =
      rightAnswers.get(question) ??
      (await server({ method, path, body, authorization: headers.authorization ?? '' }));
    if (!change) rightAnswers.set(question, { status, json });
    response.writeHead(status).end(question === change?.question ? change.json : JSON.stringify(json));
  });
  const { known, ...client } = await open(url);
  const read = () => (timesAsked.clear(), client.read());
  await read();
  const truth = await known();
  expect(truth).not.toEqual([]);
  // Requests that run side by side arrive in any order.
  const samples = [...rightAnswers]
    .flatMap(([question, { status, json }]) => (status === 200 && json ? { question, json } : []))
    .sort((a, b) => a.question.localeCompare(b.question, 'en'));

  const faults = new Map<string, string>();
  async function readWith(question: string, json: Buffer) {
    change = { question, json };
    const fault = await faultOf(read, json);
    if (fault && !faults.has(fault)) faults.set(fault, `${question.slice(0, 100)} ${described(json)}`);
  }
  for (const { question } of samples)
    for (const json of FOREIGN) {
      await readWith(question, Buffer.from(json));
      if (JSON.stringify(await known()) === JSON.stringify(truth)) continue;
      faults.set(`It believes the answer to ${question.slice(0, 100)}`, json);
      change = undefined;
      await attempt(read);
    }
  const changes = samples.map(({ question, json }) => ({
    arbitrary: fc.tuple(fc.constant(question), misshapen(json)),
    weight: Math.min(JSON.stringify(json).length, 1000),
  }));
  for (const [question, json] of await fc.sample(fc.noBias(fc.oneof(...changes)), {
    seed: SEED,
    numRuns: Math.ceil(RUNS / 2),
  }))
    await readWith(question, json);
  expect(faults.size, [...faults].flat().join('\n')).toBe(0);
}
