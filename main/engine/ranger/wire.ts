// Ranger's JSON, as its REST API and its plugin's files have it. Empty lists are left out, and any field may be null.
import { z } from 'zod';
import { sparse } from '../endpoints/answers.ts';

const or = <Shape extends z.ZodType>(shape: Shape, absent: z.output<Shape>) =>
  shape.nullish().transform((value) => value ?? absent);
const list = <Shape extends z.ZodType>(shape: Shape) => or(z.array(shape), []);
const table = <Shape extends z.ZodType>(shape: Shape) => or(z.record(z.string(), shape), {});
const [Names, Text, No, Yes] = [
  list(z.string()),
  or(z.string(), ''),
  or(z.boolean(), false),
  or(z.boolean(), true),
];

export const Pattern = z.object({ values: Names, isExcludes: No, isRecursive: No });
export type Pattern = z.infer<typeof Pattern>;

const Condition = z.object({ type: z.string(), values: Names });
export type Condition = z.infer<typeof Condition>;

export const Schedule = z.object({
  startTime: Text,
  endTime: Text,
  timeZone: Text,
  recurrences: list(z.unknown()),
});
export type Schedule = z.infer<typeof Schedule>;

const Item = z.object({
  accesses: list(z.object({ type: z.string(), isAllowed: Yes })),
  users: Names,
  groups: Names,
  roles: Names,
  conditions: list(Condition),
});
export type Item = z.infer<typeof Item>;

export const Policy = z.object({
  id: z.number(),
  name: Text,
  isEnabled: Yes,
  isAuditEnabled: Yes,
  policyType: or(z.number(), 0),
  policyPriority: or(z.number(), 0),
  isDenyAllElse: No,
  zoneName: Text,
  resources: table(Pattern),
  additionalResources: list(z.record(z.string(), Pattern)),
  conditions: list(Condition),
  validitySchedules: list(Schedule),
  policyItems: list(Item),
  denyPolicyItems: list(Item),
  allowExceptions: list(Item),
  denyExceptions: list(Item),
});
export type Policy = z.infer<typeof Policy>;

const AccessTypes = list(z.object({ name: z.string(), impliedGrants: Names }));
const Options = table(z.union([z.string(), z.boolean()]).transform(String));

export const Definition = z.object({
  name: z.string(),
  options: Options,
  resources: list(z.object({ name: z.string(), matcherOptions: Options })),
  accessTypes: AccessTypes,
  markerAccessTypes: AccessTypes,
  policyConditions: list(z.object({ name: z.string(), evaluator: Text })),
});
export type Definition = z.infer<typeof Definition>;

export const Service = z.object({
  name: z.string(),
  isEnabled: Yes,
  tagService: Text,
  configs: table(z.string().nullable()),
});

export const ZoneResources = list(z.record(z.string(), z.array(z.string())));
export const Zone = z.object({
  name: z.string(),
  services: table(z.object({ resources: ZoneResources })),
  tagServices: Names,
});

const Members = list(z.object({ name: z.string() }));
export const Role = z.object({ name: z.string(), users: Members, groups: Members, roles: Members });
export type Role = z.infer<typeof Role>;

export const User = z.object({ name: z.string(), groupNameList: Names, userRoleList: Names });
const PAGING = ['startIndex', 'pageSize', 'totalCount', 'resultSize'];
export const UserPage = sparse({ totalCount: z.number().nullish(), vXUsers: list(User) }, PAGING);
export const GroupPage = sparse(
  { vXGroups: list(z.object({ name: z.string(), description: Text })) },
  PAGING,
);

/** These two keep the fields that Headwater does not know, since a push sends them back. */
export const Tag = z.looseObject({
  type: z.string(),
  attributes: table(z.string().nullable()),
  validityPeriods: z.array(z.looseObject({})).nullish(),
  options: z.record(z.string(), z.unknown()).nullish(),
  owner: z.number().nullish(),
});
export type Tag = z.infer<typeof Tag>;
export const TaggedResource = z.looseObject({ id: z.number(), resourceElements: table(Pattern) });
export type TaggedResource = z.infer<typeof TaggedResource>;

export const ServiceTags = z.object({
  serviceName: z.string(),
  isDelta: No,
  tags: table(Tag),
  serviceResources: list(TaggedResource),
  resourceToTagIds: table(z.array(z.number())),
});
export type ServiceTags = z.infer<typeof ServiceTags>;

export const tagsOn = ({ tags, resourceToTagIds }: ServiceTags, { id }: TaggedResource): Tag[] =>
  (resourceToTagIds[id] ?? []).flatMap((tagId) => tags[tagId] ?? []);

/** What a plugin downloads and caches. */
export const ServicePolicies = z.object({
  serviceName: z.string(),
  policies: list(Policy),
  policyDeltas: list(z.unknown()),
  serviceDef: Definition.nullish(),
  serviceConfig: table(z.string().nullable()),
  tagPolicies: z
    .object({ serviceName: Text, policies: list(Policy), serviceDef: Definition.nullish() })
    .nullish(),
  securityZones: table(
    z.object({ resources: ZoneResources, policies: list(Policy), containsAssociatedTagService: No }),
  ),
});
export const RolesFile = z.object({ rangerRoles: list(Role) });
export const UserStoreFile = z.object({ userGroupMapping: table(z.array(z.string())) });
