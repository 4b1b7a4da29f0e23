import { z } from 'zod';
import { parseJson } from '../formats/parse-json.ts';
import {
  Schedule,
  tagsOn,
  type Definition,
  type Pattern,
  type Policy,
  type Role,
  type ServiceTags,
  type Tag,
} from './wire.ts';

export interface Tagging {
  on: Record<string, Pattern>;
  tags: { type: string; periods: Schedule[] }[];
}

export interface Directory {
  /** Each user's groups. */
  users: [name: string, groups: string[]][];
  groups: { name: string; description: string }[];
}

/** All that was read of one Kafka service of a Ranger. Null is "could not be read", which is not "none". */
export interface Snapshot {
  service: string;
  tagService: string | null;
  /** Null stands for the stock one. */
  definition: Definition | null;
  tagDefinition: Definition | null;
  policies: Policy[];
  tagPolicies: Policy[];
  /** Ranger may have left out the policies that the login does not administer. */
  isCut: boolean;
  zones: { name: string; resources: Record<string, string[]>[]; hasTagService: boolean }[] | null;
  taggings: Tagging[] | null;
  roles: Role[] | null;
  directory: Directory | null;
  superUsers: string[];
  superGroups: string[];
  /** The service's config makes the plugin take groups from Ranger alone. */
  usesOwnGroups: boolean;
}

/** Only these settings of a service are kept, since the others include a password. */
export function pluginSettings(
  config: Record<string, string | null>,
): Pick<Snapshot, 'superUsers' | 'superGroups' | 'usesOwnGroups'> {
  const names = (key: string) => (config[key] ?? '').split(',').flatMap((name) => name.trim() || []);
  const isOn = (key: string) => config[`ranger.plugin.kafka.${key}`]?.toLowerCase() === 'true';
  return {
    superUsers: names('ranger.plugin.super.users'),
    superGroups: names('ranger.plugin.super.groups'),
    usesOwnGroups: isOn('use.rangerGroups') && isOn('use.only.rangerGroups'),
  };
}

/** Older versions keep them as JSON text among the options. What cannot be read becomes a period that is unknown. */
export function periodsOf({ validityPeriods, options }: Tag): Schedule[] {
  const text = options?.TAG_VALIDITY_PERIODS;
  const given =
    typeof text === 'string' && !validityPeriods?.length ? parseJson(text) : (validityPeriods ?? []);
  return z.array(Schedule).safeParse(given).data ?? [Schedule.parse({ startTime: '?' })];
}

export const taggingsOf = (all: ServiceTags): Tagging[] =>
  all.serviceResources.map((resource) => ({
    on: resource.resourceElements,
    tags: tagsOn(all, resource).map((tag) => ({ type: tag.type, periods: periodsOf(tag) })),
  }));
