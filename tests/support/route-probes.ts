// One good request for each route of the service that takes a token. A new route fails its test until it has one here.

/** Both tenants use the same names, but for `own`, and write their own `secret` as values. */
export interface Tenant {
  secret: string;
  topic: string;
  /** The name of an application, a destination and a token that the other tenant lacks. */
  own: string;
}

export interface Probe {
  path: string;
  body?: unknown;
  /** It names something of the tenant's, so the other's token gets 404. */
  names?: true;
}

const lineageEvent = ({ secret, own }: Tenant) => ({
  eventTime: '2026-01-01T00:00:00Z',
  job: { namespace: 'jobs', name: own },
  inputs: [{ namespace: 's3://lake', name: secret }],
});

const RUNNER = 'http://runner.invalid/health';

const inBothForms = (route: string, probe: (tenant: Tenant) => Probe) =>
  ['', '/api/v1/environments/{environment}/proxy'].map((prefix): [string, typeof probe] => [
    route.replace(' ', ` ${prefix}`),
    (tenant) => ({ ...probe(tenant), path: prefix.replace(/{.*}/, 'dev') + probe(tenant).path }),
  ]);

const deadLetters = (action: string): [string, (tenant: Tenant) => Probe] => [
  `POST /api/v1/destinations/{name}/dead-letters/${action}`,
  ({ own }) => ({
    path: `/api/v1/destinations/${own}/dead-letters/${action}`,
    body: { letters: 'all' },
    names: true,
  }),
];

type Probes = [route: string, probe: (tenant: Tenant) => Probe][];

export const CREATING: Probes = [
  [
    'POST /api/v1/events',
    ({ topic, secret }) => ({
      path: '/api/v1/events',
      body: { subject: topic, field: 'owner', value: secret },
    }),
  ],
  [
    'POST /api/v1/events/batch',
    ({ topic, secret }) => ({
      path: '/api/v1/events/batch',
      body: [{ subject: topic, field: `tag:${secret}`, value: true }],
    }),
  ],
  ...inBothForms('POST /api/v1/apps/external', ({ own, secret, topic }) => ({
    path: '/api/v1/apps/external',
    body: { name: own, metadata: { owner: secret }, input: [{ name: topic }], runners: [{ url: RUNNER }] },
  })),
  ['POST /api/v1/lineage', (tenant) => ({ path: '/api/v1/lineage', body: lineageEvent(tenant) })],
  [
    'POST /api/v1/lineage/batch',
    (tenant) => ({ path: '/api/v1/lineage/batch', body: [lineageEvent(tenant)] }),
  ],
  [
    'POST /api/v1/tokens',
    ({ own, secret }) => ({
      path: '/api/v1/tokens',
      body: { name: own, role: 'viewer', barredTags: [secret] },
    }),
  ],
];

/** Each answer must tell the tenant's secret, or a leak could not show. */
export const READING: Probes = [
  ['GET /api/v1/whoami', () => ({ path: '/api/v1/whoami' })],
  ['GET /api/v1/tokens', () => ({ path: '/api/v1/tokens' })],
  ['GET /api/v1/search', ({ own }) => ({ path: `/api/v1/search?q=${own}` })],
  ['GET /api/v1/entities/{entity}', ({ topic }) => ({ path: `/api/v1/entities/${topic}` })],
  ['GET /api/v1/entities/{entity}/history', ({ topic }) => ({ path: `/api/v1/entities/${topic}/history` })],
  ['GET /api/v1/lineage', ({ topic }) => ({ path: `/api/v1/lineage?entity=${topic}` })],
  ['GET /api/v1/destinations', () => ({ path: '/api/v1/destinations' })],
  [
    'GET /api/v1/destinations/{name}/dead-letters',
    ({ own }) => ({ path: `/api/v1/destinations/${own}/dead-letters`, names: true }),
  ],
];

export const REMOVING: Probes = [
  deadLetters('replay'),
  deadLetters('discard'),
  ...inBothForms('DELETE /api/v1/apps/external/{name}/runners', ({ own }) => ({
    path: `/api/v1/apps/external/${own}/runners`,
    body: { runners: [RUNNER] },
    names: true,
  })),
  ...inBothForms('DELETE /api/v1/apps/external/{name}', ({ own }) => ({
    path: `/api/v1/apps/external/${own}`,
    names: true,
  })),
  ['DELETE /api/v1/tokens/{name}', ({ own }) => ({ path: `/api/v1/tokens/${own}`, names: true })],
];
