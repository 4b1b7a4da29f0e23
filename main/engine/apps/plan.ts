import { LISTED_FIELD, RUNNER_PREFIX } from '../../../shared/metadata/app-fields.ts';
import { APP_FIELDS, type ListMode, type Registration } from '../../../shared/contract/apps.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { namedId, parseId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import { readFacts } from '../evidence/facts.ts';
import { normalizeChange } from '../governance/edits.ts';
import type { FieldChange } from '../governance/field-change.ts';
import type { Store } from '../store/store.ts';
import { memberLists, type Warn } from './members.ts';

const MAX_NAME_LENGTH = 250;
const MAX_TEXT_LENGTH = 20_000;
const MAX_MEMBERS = 1000;
const TEXTS = [...APP_FIELDS, 'owner', 'description'] as const;

export interface Plan {
  id: string;
  name: string;
  isNew: boolean;
  changes: FieldChange[];
}

export const isUsableName = (name: string): boolean =>
  name !== '' && name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name);

export function checkedName(typed: string, what: string): string {
  const name = typed.trim();
  if (!isUsableName(name))
    fail(
      'bad-input',
      `The name of ${what} is one line of 1 to ${MAX_NAME_LENGTH} characters.`,
      'Use a name such as billing.',
    );
  return name;
}

/** The decisions that make an application what its registration says. */
export function planRegistration(
  store: Store,
  via: Connection,
  registration: Registration,
  mode: ListMode,
  warn: Warn,
): Plan {
  const name = checkedName(registration.name, 'an application');
  const id = namedId('app', name);
  const decided = new Map(
    readFacts(store, via.workspace, { subject: id }).flatMap(({ field, value, decided }) =>
      decided && value !== null ? [[field, value]] : [],
    ),
  );
  // What it claimed before it was de-registered may be another's by now.
  const startsAfresh = decided.get('exists') === false;
  const changes = new Map<string, unknown>([['exists', true]]);

  for (const field of TEXTS) {
    const value = registration[field] ?? null;
    if (value && value.length > MAX_TEXT_LENGTH)
      fail('bad-input', `Its ${field} is too long.`, 'Shorten it.');
    if (registration[field] !== undefined || (startsAfresh && decided.has(field)))
      changes.set(field, normalizeChange({ field, value }).value);
  }

  const isElsewhere = (field: string) => {
    const edge = edgeOf(id, field);
    const clusterId = edge && parseId(edge.from === id ? edge.to : edge.from)?.clusterId;
    return Boolean(clusterId) && clusterId !== via.clusterId;
  };
  const listed = new Set([decided.get(LISTED_FIELD)].flat().filter((each) => typeof each === 'string'));
  for (const { prefix, members } of memberLists(via, registration, warn)) {
    // A file for this cluster says nothing about the topics of another.
    const goes = (field: string) =>
      startsAfresh ||
      (members && (mode === 'replace' || (mode === 'update' && listed.has(field) && !isElsewhere(field))));
    for (const [field, value] of decided) {
      if (!field.startsWith(prefix) || value === false || !goes(field)) continue;
      if (!members?.some((member) => member.field === field)) {
        changes.set(field, null);
        listed.delete(field);
      }
    }
    for (const { field, value } of members ?? []) {
      changes.set(field, value);
      if (mode === 'update' && prefix !== RUNNER_PREFIX) listed.add(field);
    }
  }
  if (changes.size > MAX_MEMBERS)
    fail(
      'bad-input',
      `It has more than ${MAX_MEMBERS} topics, claims and runners.`,
      'Claim prefixes, such as billing-*.',
    );
  if (listed.size > 0 || decided.has(LISTED_FIELD)) changes.set(LISTED_FIELD, [...listed].sort());
  return {
    id,
    name,
    isNew: decided.get('exists') !== true,
    changes: [...changes].map(([field, value]) => ({ field, value })),
  };
}
