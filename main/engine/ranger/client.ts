// Ranger's admin API, for a laptop's saved server and for the service's config alike.
import { z } from 'zod';
import type { Endpoint } from '../../../shared/contract/endpoints.ts';
import { formatSome } from '../../../shared/format.ts';
import { fail, passingProblem, problem, ProblemError } from '../../../shared/problem.ts';
import type { HttpSettings } from '../../../shared/service/destinations/common.ts';
import type { Context } from '../context.ts';
import { MAX_PAGES, refuseEndlessList } from '../endpoints/answers.ts';
import { askEndpoint, statusProblem } from '../endpoints/request.ts';
import { Service, ServiceTags } from './wire.ts';

interface Answer {
  status: number;
  json: unknown;
  who: string;
}
type Ask = (call: { method: string; path: string; body?: object }) => Promise<Answer>;

export const API = '/public/v2/api';
const PAGE_SIZE = 1000;
const TIMEOUT_MS = 60_000;
/** Ranger answers 400 to most things that it will not do, a lack of rights among them. */
const REFUSALS = [400, 403, 404];

const NOT_ADMIN = problem(
  'ranger-role',
  'Ranger does not let this login read or write tags.',
  'Use a login with the role Admin, as Tagsync does.',
);

function failOn({ status, who }: Answer, what: string): never {
  if (status !== 400) throw new ProblemError(statusProblem(who, status, true));
  throw new ProblemError(
    passingProblem(
      'ranger-refused',
      `${who} refused to ${what}.`,
      "Look for the cause in Ranger's admin log.",
    ),
  );
}

export class RangerClient {
  readonly #ask: Ask;
  readonly username: string | null;

  constructor(ask: Ask, username: string | null) {
    this.#ask = ask;
    this.username = username;
  }

  #parse<Shape extends z.ZodType>(answer: Answer, shape: Shape, what: string): z.output<Shape> {
    if (answer.status !== 200) failOn(answer, `list ${what}`);
    const parsed = shape.safeParse(answer.json);
    if (parsed.success) return parsed.data;
    fail(
      'endpoint-unexpected',
      `${answer.who} does not list ${what} as Ranger does.`,
      "Give the address of Ranger's admin server, which is on port 6080 by default, without /service.",
    );
  }

  async get<Shape extends z.ZodType>(path: string, shape: Shape, what: string): Promise<z.output<Shape>> {
    return this.#parse(await this.#ask({ method: 'GET', path: `/service${path}` }), shape, what);
  }

  /** Null if Ranger will not show it to this login. */
  async getIfShown<Shape extends z.ZodType>(path: string, shape: Shape, what: string) {
    const answer = await this.#ask({ method: 'GET', path: `/service${path}` });
    return REFUSALS.includes(answer.status) ? null : this.#parse(answer, shape, what);
  }

  /** Lists give no total, a server may cap a page, and some ignore paging. So the end is a page with nothing new. */
  async all<Row>(
    page: (paging: string) => Promise<Row[]>,
    keyOf: (row: Row) => string | number,
  ): Promise<Row[]> {
    const rows = new Map<string | number, Row>();
    for (let pages = 0, start = 0, known = -1; rows.size > known; pages++) {
      if (pages === MAX_PAGES) refuseEndlessList('Ranger');
      known = rows.size;
      const found = await page(`startIndex=${start}&pageSize=${PAGE_SIZE}`);
      for (const row of found) rows.set(keyOf(row), row);
      start += found.length;
    }
    return [...rows.values()];
  }

  services(type: 'kafka' | 'tag') {
    return this.all(
      (paging) => this.get(`${API}/service?serviceType=${type}&${paging}`, z.array(Service), 'services'),
      ({ name }) => name,
    );
  }

  async kafkaService(wanted: string | undefined) {
    const all = await this.services('kafka');
    const [only, other] = all.filter(({ name }) => name === (wanted ?? name));
    if (only && !other) return only;
    fail(
      'ranger-service',
      other
        ? 'Ranger has several Kafka services.'
        : `Ranger shows this login no Kafka service${wanted ? ` named ${wanted}` : ''}.`,
      all.length > 0
        ? `Name the service of this cluster, one of: ${formatSome(
            all.map(({ name }) => name),
            20,
          )}.`
        : "Use an admin's or an auditor's login.",
    );
  }

  tagsIfShown(service: string): Promise<ServiceTags | null> {
    return this.getIfShown(`${API}/service/${encodeURIComponent(service)}/tags`, ServiceTags, 'tags');
  }

  async tags(service: string): Promise<ServiceTags> {
    const tags = await this.tagsIfShown(service);
    if (!tags) throw new ProblemError(NOT_ADMIN);
    return tags;
  }

  async importTags(body: object): Promise<void> {
    const answer = await this.#ask({ method: 'PUT', path: '/service/tags/importservicetags/', body });
    if (answer.status === 403) throw new ProblemError(NOT_ADMIN);
    if (answer.status !== 204 && answer.status !== 200) failOn(answer, 'import the tags');
  }
}

export const endpointClient = (
  context: Pick<Context, 'connections'>,
  endpoint: Pick<Endpoint, 'kind' | 'url' | 'login' | 'tls' | 'cluster'>,
  signal: AbortSignal,
): RangerClient =>
  new RangerClient(
    (call) => askEndpoint(context, endpoint, { ...call, timeoutMs: TIMEOUT_MS }, signal),
    endpoint.login?.type === 'basic' ? endpoint.login.username : null,
  );

export function configuredClient(settings: HttpSettings, signal: AbortSignal): RangerClient {
  const { login } = settings;
  return new RangerClient(
    async (call) => {
      const { httpCaller } = await import('../destinations/http.ts');
      return {
        ...(await httpCaller('Ranger', settings)({ ...call, accept: REFUSALS }, signal)),
        who: 'Ranger',
      };
    },
    login && 'username' in login ? login.username : null,
  );
}
