// A stand-in for Ranger's admin server, which cannot be had. It follows Ranger's source, awkward parts included.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { TagStore } from './ranger-tags.ts';

type Json = Record<string, any>;

export interface RangerContents {
  services: Json[];
  /** By service. */
  policies: Record<string, Json[]>;
  users: { name: string; groups?: string[]; role?: string }[];
  groups: { name: string; description?: string }[];
  roles: Json[];
  zones: Json[];
  /** Of Kafka's services. Without it, Ranger refuses to show one. */
  definition?: Json;
}

export const RANGER_PASSWORD = 'r4nger-Secret';
const [ADMIN, AUDITOR] = ['ROLE_SYS_ADMIN', 'ROLE_ADMIN_AUDITOR'];
const DEFAULT_PAGE = 200;

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const withoutEmpty = (_key: string, value: unknown) =>
  typeof value === 'object' && Object.keys(value ?? {}).length === 0 ? undefined : value;

/** Logins: admin, auditor and clerk, a plain user. Stop it yourself. */
export async function startRanger(given: Partial<RangerContents> = {}) {
  const contents: RangerContents = {
    services: [
      { name: 'prod_kafka', type: 'kafka', tagService: 'tags', configs: { password: 'kafka-login-secret' } },
      { name: 'tags', type: 'tag' },
      { name: 'lake', type: 'hive' },
    ],
    policies: {},
    groups: [],
    roles: [],
    zones: [],
    ...given,
    users: [
      { name: 'admin', role: ADMIN },
      { name: 'auditor', role: AUDITOR },
      { name: 'clerk' },
      ...(given.users ?? []),
    ],
  };
  const tags = new TagStore();
  const requests: string[] = [];
  const imports: Json[] = [];
  const faults = { isDown: false, ignoresImports: false, maxPage: DEFAULT_PAGE };

  function answer(request: http.IncomingMessage, body: string): unknown {
    const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://ranger.invalid');
    const [name, password] = Buffer.from(
      request.headers.authorization?.replace(/^Basic /, '') ?? '',
      'base64',
    )
      .toString()
      .split(':');
    const caller =
      password === RANGER_PASSWORD ? contents.users.find((each) => each.name === name) : undefined;
    if (!caller)
      throw new Refusal(
        request.headers['x-requested-with'] === 'XMLHttpRequest' ? 419 : 401,
        'Authentication Failed',
      );
    if (request.method !== 'GET' && /^(Mozilla|Opera|Chrome)/.test(request.headers['user-agent'] ?? ''))
      throw new Refusal(400, 'Missing header or invalid Header value for CSRF Vulnerability Protection');
    const seesAll = caller.role === ADMIN || caller.role === AUDITOR;
    const need = (allowed: boolean, status: number) => {
      if (!allowed) throw new Refusal(status, 'User is not allowed to access the API');
    };
    const start = Number(query.get('startIndex') ?? 0);
    const pageSize = Math.min(Number(query.get('pageSize') ?? DEFAULT_PAGE), faults.maxPage);
    const page = <Row>(rows: Row[]) => rows.slice(start, start + pageSize);
    const counted = (key: string, rows: Json[]) => ({
      startIndex: start,
      pageSize,
      totalCount: rows.length,
      resultSize: page(rows).length,
      [key]: page(rows),
    });
    const assertService = (wanted: string) =>
      need(
        contents.services.some((each) => each.name === wanted),
        400,
      );
    const administers = (policy: Json) =>
      (policy.policyItems as Json[] | undefined)?.some(
        (item) => item.delegateAdmin && item.users?.includes(name),
      );
    const [, written = '', part] =
      /^\/service\/public\/v2\/api\/service\/([^/]+)\/(policy|tags)$/.exec(pathname) ?? [];
    const service = decodeURIComponent(written);

    switch (`${request.method} ${part ?? pathname.replace('/service/public/v2/api', '')}`) {
      case 'GET /service':
        return page(contents.services.filter(({ type }) => type === (query.get('serviceType') ?? type))).map(
          (each) => (seesAll ? each : { ...each, configs: undefined }),
        );
      case 'GET policy':
        assertService(service);
        return page(
          (contents.policies[service] ?? []).filter(
            (policy) =>
              (policy.zoneName ?? '') === (query.get('zoneName') ?? '') && (seesAll || administers(policy)),
          ),
        );
      case 'GET tags':
        need(caller.role === ADMIN, 403);
        assertService(service);
        return tags.download(service);
      case 'GET /servicedef/name/kafka':
        need(contents.definition !== undefined, 400);
        return contents.definition;
      case 'GET /zones':
        // This list takes no notice of paging.
        return contents.zones;
      case 'GET /roles':
        need(seesAll, 400);
        return page(contents.roles);
      case 'GET /service/xusers/users':
        return counted(
          'vXUsers',
          (seesAll ? contents.users : [caller]).map((user, id) => ({
            id,
            name: user.name,
            emailAddress: `${user.name}@example.invalid`,
            groupNameList: user.groups,
            userRoleList: [user.role ?? 'ROLE_USER'],
          })),
        );
      case 'GET /service/xusers/groups':
        return counted('vXGroups', [{ name: 'public' }, ...(seesAll ? contents.groups : [])]);
      case 'PUT /service/tags/importservicetags/': {
        need(caller.role === ADMIN, 403);
        need(request.headers['content-type'] === 'application/json', 415);
        const sent = JSON.parse(body) as Json;
        assertService(sent.serviceName);
        imports.push(sent);
        if (!faults.ignoresImports) tags.import(sent);
        return undefined;
      }
      default:
        throw new Refusal(404, 'Not found');
    }
  }

  const server = http.createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    void text(request).then((body) => {
      try {
        if (faults.isDown) return response.writeHead(503).end('<html>Service Unavailable</html>');
        const result = answer(request, body);
        const json = JSON.stringify(result, (key, value) => (key === '' ? value : withoutEmpty(key, value)));
        return response
          .writeHead(result === undefined ? 204 : 200, { 'content-type': 'application/json' })
          .end(json);
      } catch (error) {
        const status = error instanceof Refusal ? error.status : 400;
        return response
          .writeHead(status)
          .end(JSON.stringify({ statusCode: 1, msgDesc: (error as Error).message }));
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    contents,
    tags,
    requests,
    imports,
    faults,
    stop: () => void server.close().closeAllConnections(),
  };
}

export type RangerStandIn = Awaited<ReturnType<typeof startRanger>>;
