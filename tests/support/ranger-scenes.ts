// Seeded random policies, tags, roles and requests, in the form of a plugin's files.
import * as fc from 'fast-check';
import { ACCESS_TYPES } from '../../main/engine/ranger/policy/vocabulary.ts';

const NAMES = ['orders', 'Orders', 'orders.eu', 'pay.cards', 'pay.fees', 'ana.notes', 'bo.notes', 'logs'];
const VALUES = [
  ...NAMES,
  '*',
  '*',
  'ORD*',
  'pay.*',
  '*.eu',
  '*.NOTES',
  'p?y.*s',
  'o*s*',
  '{USER}.*',
  '{USER}.notes',
];
const [USERS, GROUPS, ROLES] = [
  ['ana', 'bo', 'Ana', 'cy'],
  ['dev', 'ops'],
  ['reader', 'lead', 'staff'],
];
const TAGS = ['PII', 'pii', 'Open'];
const ZONES = { finance: ['pay.*'], europe: ['orders.eu', 'PAY.fees'] };

const oneOf = <Value>(values: Value[]) => fc.constantFrom(...values);
const some = <Value>(values: Value[], maxLength: number, minLength = 0) =>
  fc.uniqueArray(oneOf(values), { minLength, maxLength });
const rarely = <Value>(value: fc.Arbitrary<Value>, otherwise: Value, times = 4) =>
  fc.oneof({ arbitrary: fc.constant(otherwise), weight: times }, { arbitrary: value, weight: 1 });
const seldom = (times: number) => rarely(fc.constant(true), false, times);

const key = oneOf(['topic', 'topic', 'topic', 'topic', 'consumergroup']);
const COMMON = ['consume', 'consume', 'consume', 'describe', 'publish'];
const schedules = rarely(
  fc.array(
    fc.record({
      startTime: oneOf(['', '2026/06/01 09:00:00', '2026/06/01 14:00:00']),
      endTime: oneOf(['', '2026/06/01 12:00:00', '2026/06/02 00:00:00']),
      timeZone: oneOf(['', 'Asia/Kolkata', 'America/New_York', 'GMT+02:00']),
    }),
    { minLength: 1, maxLength: 2 },
  ),
  [],
  6,
);
const ranges = some(['10.1.*', '10.1.2.*', '10.1.2.3', '10.0.0.0/8', '*.*', 'FE80:*', '10.*.*'], 2, 1);

function policyOf(isTag: boolean) {
  const conditions = isTag
    ? fc.constant([])
    : rarely(
        ranges.map((values) => [{ type: 'ip-range', values }]),
        [],
        6,
      );
  const types = [
    ...COMMON,
    ...COMMON,
    'kafka_admin',
    'configure',
    'delete',
    'alter_configs',
    'alter',
    'create',
  ];
  const item = fc.record({
    users: some([...USERS, 'ana', '{USER}'], 2),
    groups: some([...GROUPS, 'public'], 1),
    roles: rarely(some(ROLES, 2), [], 2),
    accesses: some(isTag ? [...types.map((type) => `kafka:${type}`), 'hive:select'] : types, 2, 1).map(
      (all) => all.map((type) => ({ type, isAllowed: true })),
    ),
    conditions,
  });
  const items = fc.array(item, { minLength: 1, maxLength: 2 });
  const resources = isTag
    ? oneOf(TAGS).map((tag) => ({ tag: { values: [tag] } }))
    : fc
        .tuple(key, some(VALUES, 2, 1), seldom(7))
        .map(([name, values, isExcludes]) => ({ [name]: { values, isExcludes } }));
  return fc.record({
    resources,
    additionalResources: isTag ? fc.constant([]) : rarely(fc.tuple(resources), [] as object[], 7),
    isEnabled: seldom(12).map((isOff) => !isOff),
    policyPriority: seldom(5).map(Number),
    isDenyAllElse: seldom(12),
    zoneName: rarely(oneOf(Object.keys(ZONES)), '', 2),
    validitySchedules: schedules,
    conditions,
    policyItems: items,
    denyPolicyItems: rarely(items, [], 2),
    allowExceptions: rarely(items, []),
    denyExceptions: rarely(items, [], 2),
  });
}

const members = (names: string[]) => some(names, 1).map((all) => all.map((name) => ({ name })));

const scene = fc.record({
  policies: fc.array(policyOf(false), { minLength: 2, maxLength: 9, size: 'max' }),
  tagPolicies: fc.array(policyOf(true), { maxLength: 4 }),
  zones: rarely(fc.tuple(fc.boolean(), fc.boolean()), [] as boolean[], 1),
  roles: fc.array(
    fc.record({ users: members(USERS), groups: members([...GROUPS, 'public']), roles: members(ROLES) }),
    {
      minLength: ROLES.length,
      maxLength: ROLES.length,
    },
  ),
  tagged: fc.array(
    fc.record({ key, value: oneOf([...NAMES, 'pay.*']), type: oneOf(TAGS), validityPeriods: schedules }),
    { maxLength: 8, size: 'max' },
  ),
  superUsers: rarely(oneOf(USERS), '', 15),
  superGroups: rarely(oneOf(GROUPS), '', 15),
  requests: fc.array(
    fc.record({
      key,
      name: oneOf(NAMES),
      user: oneOf(USERS),
      groups: some(GROUPS, 2),
      access: oneOf([...COMMON, ...COMMON, ...COMMON, ...Object.values(ACCESS_TYPES)]),
      host: oneOf(['10.1.2.3', '10.1.9.9', '10.10.0.1', '192.0.2.7', 'fe80:0:0:0:0:0:0:1']),
      nowMs: fc.integer({ min: 0, max: 60 }).map((halves) => Date.UTC(2026, 5, 1) + halves * 1_800_000),
    }),
    { minLength: 80, maxLength: 80 },
  ),
});

/** Ranger's admin server adds each kind of service's accesses to the definition of tags. */
function withKafka(tagDefinition: any, { accessTypes }: any) {
  const prefixed = accessTypes.map((each: any) => ({
    ...each,
    name: `kafka:${each.name}`,
    impliedGrants: each.impliedGrants?.map((name: string) => `kafka:${name}`),
  }));
  return { ...tagDefinition, accessTypes: [...prefixed, { itemId: 99, name: 'hive:select' }] };
}

export async function rangerScenes(
  seed: number,
  numRuns: number,
  definitions: { kafka: object; tag: object },
) {
  return (await fc.sample(scene, { seed, numRuns, unbiased: true })).map(
    ({ zones, tagged, requests, ...drawn }) => {
      const numbered = (all: typeof drawn.policies, first: number, service: string) =>
        all.map((each, at) => ({
          ...each,
          service,
          id: first + at,
          name: `p${first + at}`,
          zoneName: zones.length > 0 ? each.zoneName : '',
        }));
      const policies = numbered(drawn.policies, 1, 'k');
      const securityZones = Object.entries(ZONES)
        .slice(0, zones.length)
        .map(([zoneName, values], at) => ({
          zoneName,
          resources: [{ topic: values }],
          policies: policies.filter((each) => each.zoneName === zoneName),
          containsAssociatedTagService: zones[at],
        }));
      return {
        requests,
        policies: {
          serviceName: 'k',
          policyVersion: 1,
          serviceDef: definitions.kafka,
          serviceConfig: {
            'ranger.plugin.super.users': drawn.superUsers,
            'ranger.plugin.super.groups': drawn.superGroups,
          },
          policies: policies.filter(({ zoneName }) => !zoneName),
          securityZones: Object.fromEntries(securityZones.map((zone) => [zone.zoneName, zone])),
          tagPolicies: {
            serviceName: 't',
            serviceDef: withKafka(definitions.tag, definitions.kafka),
            policies: numbered(drawn.tagPolicies, 101, 't'),
          },
        },
        roles: {
          serviceName: 'k',
          rangerRoles: drawn.roles.map((role, at) => ({ ...role, name: ROLES[at] })),
        },
        tags: {
          serviceName: 'k',
          tagVersion: 1,
          // Ranger would take two that differ only in their periods for one.
          tags: Object.fromEntries(
            tagged.map(({ type, validityPeriods }, id) => [
              id,
              { id, type, validityPeriods, attributes: { id: String(id) } },
            ]),
          ),
          serviceResources: tagged.map(({ key: name, value }, id) => ({
            id,
            resourceElements: { [name]: { values: [value], isRecursive: true } },
          })),
          resourceToTagIds: Object.fromEntries(tagged.map((_, id) => [id, [id]])),
        },
      };
    },
  );
}
