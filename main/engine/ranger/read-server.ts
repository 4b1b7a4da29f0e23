import { z } from 'zod';
import { API, type RangerClient } from './client.ts';
import { pluginSettings, taggingsOf, type Directory, type Snapshot } from './snapshot.ts';
import { Definition, GroupPage, Policy, Role, UserPage, Zone } from './wire.ts';

/** To these, Ranger shows every policy and every user. */
const SEEING_ALL = ['ROLE_SYS_ADMIN', 'ROLE_ADMIN_AUDITOR'];

const byName = ({ name }: { name: string }) => name;

/** Null if Ranger refuses any page of it. */
async function listIfShown<Row extends { name: string }>(
  client: RangerClient,
  path: string,
  shape: z.ZodType<Row[]>,
  what: string,
): Promise<Row[] | null> {
  const refused: string[] = [];
  const rows = await client.all(async (paging) => {
    const page = await client.getIfShown(`${path}?${paging}`, shape, what);
    if (!page) refused.push(paging);
    return page ?? [];
  }, byName);
  return refused.length > 0 ? null : rows;
}

export const readZones = (client: RangerClient) =>
  listIfShown(client, `${API}/zones`, z.array(Zone), 'zones');

/** Without a zone's name, Ranger lists only the policies that are in none. */
export async function readPolicies(client: RangerClient, service: string, zones: { name: string }[]) {
  const policies = new Map<number, Policy>();
  for (const filter of ['', ...zones.map(({ name }) => `zoneName=${encodeURIComponent(name)}&`)]) {
    const path = `${API}/service/${encodeURIComponent(service)}/policy?${filter}`;
    const found = await client.all(
      (paging) => client.get(path + paging, z.array(Policy), 'policies'),
      ({ id }) => id,
    );
    for (const policy of found) policies.set(policy.id, policy);
  }
  return [...policies.values()];
}

async function readDirectory(client: RangerClient, isAdmin: boolean) {
  const userPage = UserPage.transform(({ vXUsers }) => vXUsers);
  const users = await listIfShown(client, '/xusers/users', userPage, 'users');
  const own = users?.find(({ name }) => name.toLowerCase() === client.username?.toLowerCase());
  const seesAll = isAdmin || (own?.userRoleList.some((role) => SEEING_ALL.includes(role)) ?? false);
  const groupPage = GroupPage.transform(({ vXGroups }) => vXGroups);
  const groups = seesAll ? await listIfShown(client, '/xusers/groups', groupPage, 'groups') : null;
  const directory: Directory | null = users &&
    groups && { users: users.map(({ name, groupNameList }) => [name, groupNameList]), groups };
  return { seesAll, directory };
}

export async function readServer(client: RangerClient, wanted: string | undefined): Promise<Snapshot> {
  const { name, isEnabled, tagService: linked, configs } = await client.kafkaService(wanted);
  const isOff = (await client.services('tag')).some((each) => each.name === linked && !each.isEnabled);
  const tagService = linked && !isOff ? linked : null;
  const definitionOf = (type: string) =>
    client.getIfShown(`${API}/servicedef/name/${type}`, Definition, 'definitions');
  const tags = await client.tagsIfShown(name);
  const { seesAll, directory } = await readDirectory(client, tags !== null);
  const zones = (await readZones(client))?.filter(({ services }) => Object.hasOwn(services, name)) ?? null;
  return {
    service: name,
    tagService,
    definition: await definitionOf('kafka'),
    tagDefinition: tagService ? await definitionOf('tag') : null,
    // The plugin of a disabled service is given no policy.
    policies: isEnabled ? await readPolicies(client, name, zones ?? []) : [],
    tagPolicies: isEnabled && tagService ? await readPolicies(client, tagService, zones ?? []) : [],
    isCut: !seesAll,
    zones:
      zones?.map((zone) => ({
        name: zone.name,
        resources: zone.services[name]?.resources ?? [],
        hasTagService: zone.tagServices.includes(linked),
      })) ?? null,
    taggings: tags && taggingsOf(tags),
    roles: await listIfShown(client, `${API}/roles`, z.array(Role), 'roles'),
    directory,
    ...pluginSettings(configs),
  };
}
