// The files that a broker's plugin keeps in its policy cache folder.
import type { z } from 'zod';
import { isObject } from '../../../shared/json-object.ts';
import { fail } from '../../../shared/problem.ts';
import { pluginSettings, taggingsOf, type Snapshot } from './snapshot.ts';
import { RolesFile, ServicePolicies, ServiceTags, UserStoreFile } from './wire.ts';

export interface RangerFile {
  name: string;
  text: string;
}
type Parsed = { name: string; json: Record<string, unknown> };

const WHERE =
  "Take kafka_SERVICE.json, and the files beside it, from the folder that a broker's ranger.plugin.kafka.policy.cache.dir names.";

function parse({ name, text }: RangerFile): Parsed {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const place = /line \d+ column \d+/.exec(String(error))?.[0];
    fail('bad-input', `${name} is not valid JSON${place ? `, at ${place}` : ''}.`, WHERE);
  }
  if (isObject(json) && 'metaDataInfo' in json)
    fail('bad-input', `${name} is an export from Ranger's pages, which may leave policies out.`, WHERE);
  return { name, json: isObject(json) ? json : {} };
}

function shaped<Shape extends z.ZodType>({ name, json }: Parsed, shape: Shape): z.output<Shape> {
  const parsed = shape.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path = [], message = '' } = {}] = parsed.error.issues;
  fail('bad-input', `${name} is not as Ranger writes it, at ${path.join('.')}: ${message}.`, WHERE);
}

const failOnDeltas = ({ name }: Parsed) => fail('bad-input', `${name} holds only the latest changes.`, WHERE);

function withPolicies(before: Snapshot | null, file: Parsed): Snapshot {
  const { serviceName, serviceDef, tagPolicies, securityZones, ...rest } = shaped(file, ServicePolicies);
  if (rest.policyDeltas.length > 0) failOnDeltas(file);
  if (serviceDef && serviceDef.name !== 'kafka')
    fail('bad-input', `${file.name} holds the policies of ${serviceDef.name}, and not of Kafka.`, WHERE);
  const zones = Object.entries(securityZones);
  const kept = before?.service === serviceName ? before : null;
  return {
    service: serviceName,
    tagService: tagPolicies?.serviceName || null,
    definition: serviceDef ?? null,
    tagDefinition: tagPolicies?.serviceDef ?? null,
    policies: [
      ...rest.policies.filter(({ zoneName }) => !zoneName),
      ...zones.flatMap(([zoneName, { policies }]) => policies.map((policy) => ({ ...policy, zoneName }))),
    ],
    tagPolicies: tagPolicies?.policies ?? [],
    isCut: false,
    zones: zones.map(([name, zone]) => ({
      name,
      resources: zone.resources,
      hasTagService: zone.containsAssociatedTagService,
    })),
    taggings: kept?.taggings ?? null,
    roles: kept?.roles ?? null,
    directory: kept?.directory ?? null,
    ...pluginSettings(rest.serviceConfig),
  };
}

function withTags(before: Snapshot, file: Parsed): Snapshot {
  const tags = shaped(file, ServiceTags);
  if (tags.isDelta || file.json.op === 'delete') failOnDeltas(file);
  if (tags.serviceName !== before.service)
    fail(
      'bad-input',
      `${file.name} holds the tags of ${tags.serviceName}, and the policies are those of ${before.service}.`,
      'Give the files of one service.',
    );
  return { ...before, taggings: taggingsOf(tags) };
}

function withUsers(before: Snapshot, file: Parsed): Snapshot {
  const users = Object.entries(shaped(file, UserStoreFile).userGroupMapping);
  const names = new Set(users.flatMap(([, groups]) => groups));
  return { ...before, directory: { users, groups: [...names].map((name) => ({ name, description: '' })) } };
}

/** Empty lists are left out, so a kind has several signs. */
const KINDS: [signs: string[], read: (before: Snapshot, file: Parsed) => Snapshot][] = [
  [['serviceResources', 'resourceToTagIds', 'tagVersion'], withTags],
  [
    ['rangerRoles', 'roleVersion'],
    (before, file) => ({ ...before, roles: shaped(file, RolesFile).rangerRoles }),
  ],
  [['userGroupMapping', 'userStoreVersion'], withUsers],
];

/** In any order. What they do not hold stays as it was before. */
export function readFiles(files: RangerFile[], before: Snapshot | null): Snapshot {
  const has = (signs: string[]) => (file: Parsed) => signs.some((sign) => sign in file.json);
  const all = files.map(parse);
  const [policies, second] = all.filter(has(['policies', 'policyVersion']));
  if (second)
    fail('bad-input', `${policies?.name} and ${second.name} both hold policies.`, 'Give one of them.');
  const others = all
    .filter((file) => file !== policies)
    .map((file) => {
      const [, read] =
        KINDS.find(([signs]) => has(signs)(file)) ??
        fail('bad-input', `${file.name} holds none of Ranger's policies, tags, roles or users.`, WHERE);
      return (snapshot: Snapshot) => read(snapshot, file);
    });
  const start =
    (policies ? withPolicies(before, policies) : before) ??
    fail('bad-input', 'No policy file has been imported yet.', `Give it first, or with the others. ${WHERE}`);
  return others.reduce((snapshot, read) => read(snapshot), start);
}
