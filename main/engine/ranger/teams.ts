// Ranger's groups as teams. What it says is evidence, so whatever a person decides outranks it.
import type { RangerOptions, TeamMember } from '../../../shared/contract/ranger.ts';
import { MEMBER_PREFIX } from '../../../shared/metadata/fields.ts';
import { namedId, parseId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readFacts } from '../evidence/facts.ts';
import { endSightings, recordSightings, type Sighting } from '../evidence/sightings.ts';
import { inScheme } from '../glossary/tag-rules.ts';
import type { Store } from '../store/store.ts';
import { PUBLIC } from './policy/caller.ts';
import { fitsAny } from './policy/match.ts';
import type { Directory } from './snapshot.ts';

export const SOURCE_PREFIX = 'ranger/';
const MAX_DESCRIPTION_LENGTH = 2000;

/** Usersync makes one up from the group's name. */
const descriptionOf = ({ name, description }: Directory['groups'][number]): string =>
  [name, `${name} - add from Unix box`].includes(description)
    ? ''
    : description.trim().slice(0, MAX_DESCRIPTION_LENGTH);

/** The owners, and the teams that people have written about. */
function knownTeams(store: Store, workspace: number): string[] {
  const owners = store.all<{ name: string }>(
    `SELECT DISTINCT metadata ->> 'owner' AS name FROM annotations WHERE workspace = @workspace AND metadata ->> 'owner' NOT NULL`,
    { workspace },
  );
  const described = store.all<{ subject: string }>(
    `SELECT DISTINCT subject FROM decisions WHERE workspace = @workspace AND ${inScheme('team')}`,
    { workspace },
  );
  return [
    ...owners.map(({ name }) => name),
    ...described.flatMap(({ subject }) => parseId(subject)?.name ?? []),
  ];
}

/** A group joins the team of its name in any letter case. Null for a group that is not wanted. */
function teamFinder(store: Store, workspace: number, patterns: string[] | undefined) {
  const names = knownTeams(store, workspace);
  const [exact, folded] = [new Set(names), new Map(names.map((name) => [name.toLowerCase(), name]))];
  return (group: string): string | null => {
    const known = exact.has(group) ? group : folded.get(group.toLowerCase());
    const isWanted = group !== PUBLIC && (patterns ? fitsAny(patterns, group) : known !== undefined);
    return isWanted ? namedId('team', known ?? group) : null;
  };
}

export function recordTeams(
  context: Context,
  { workspace }: Connection,
  { name, options }: { name: string; options: RangerOptions },
  { users, groups }: Directory,
): void {
  if (workspace === null) return;
  const source = { workspace, name: SOURCE_PREFIX + name, shared: true };
  const teamOf = teamFinder(context.store, workspace, options.teams);
  const teams = new Map(groups.map((group) => [group.name, teamOf(group.name)]));
  const say = (group: string, field: string, value: string | true): Sighting | [] => {
    const subject = teams.get(group);
    return subject && value ? { subject, field, value, grade: 'declared' } : [];
  };
  const sightings = [
    ...groups.flatMap((group) => say(group.name, 'description', descriptionOf(group))),
    ...users.flatMap(([user, own]) => own.flatMap((group) => say(group, MEMBER_PREFIX + user, true))),
  ];

  // Someone may have left a group while only another instance, or a cache that is gone, knew of them.
  const listed = new Set(sightings.map(({ subject, field }) => `${subject} ${field}`));
  const left = readFacts(context.store, workspace, { subjectPrefix: 'team://' }).flatMap(
    ({ subject, field, value, evidence }): Sighting | [] => {
      const said = evidence.find((each) => each.source === source.name && each.current);
      return said && !listed.has(`${subject} ${field}`) && teamOf(parseId(subject)?.name ?? '')
        ? { subject, field, value, grade: said.grade, lastSeen: said.lastSeen }
        : [];
    },
  );
  recordSightings(context, source, left);
  recordSightings(context, source, sightings, () => true);
}

export function endTeams(context: Context, { workspace }: Connection, name: string): void {
  if (workspace === null) return;
  const source = SOURCE_PREFIX + name;
  const places = context.store.all<{ subject: string; field: string }>(
    'SELECT subject, field FROM sightings WHERE workspace = @workspace AND source = @source',
    { workspace, source },
  );
  endSightings(context, { workspace, name: source }, places);
}

export const membersOf = (store: Store, { workspace }: Connection, team: string): TeamMember[] =>
  readFacts(store, workspace, { subject: namedId('team', team), fieldPrefix: MEMBER_PREFIX })
    .filter(({ value }) => value === true)
    .map(({ field, evidence }) => {
      const current = evidence.filter((each) => each.current);
      return {
        name: field.slice(MEMBER_PREFIX.length),
        sources: current.map(({ source }) => source),
        since: current.map(({ firstSeen }) => firstSeen).sort()[0] ?? '',
      };
    })
    .sort((a, b) => a.name.localeCompare(b.name));
