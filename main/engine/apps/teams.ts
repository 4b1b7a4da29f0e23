import { isMailAddress, safeLink } from '../../../shared/metadata/contact-links.ts';
import { CONTACT_FIELDS, type Contact, type Team } from '../../../shared/contract/apps.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { toEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import { normalizeChange } from '../governance/edits.ts';
import type { FieldChange } from '../governance/field-change.ts';
import type { Store } from '../store/store.ts';
import { contactOf, loadApps } from './load.ts';

/** A webhook's address is its password. */
const SECRET_LINK =
  /^https?:\/\/(hooks\.slack\.com\/|[^/]*\.webhook\.office\.com\/|[^/]*\/api\/webhooks\/|.*[?&][\w-]*(token|secret|password|api[-_]?key)=)/i;

/** Every owner is a team, whether or not it has contacts. With `only`, that one, even if nobody has named it yet. */
export function listTeams(store: Store, via: Connection, only?: string): Team[] {
  const { workspace } = via;
  const rows = store.all<{ team: string; kind: string; count: number }>(
    `SELECT iif(kind = 'team', name, metadata ->> 'owner') AS team, kind, count(*) AS count FROM annotations
     WHERE workspace = @workspace AND team NOT NULL AND kind IN ('team', 'topic', 'group') GROUP BY 1, 2`,
    { workspace },
  );
  const owned = Map.groupBy(rows, ({ team }) => team);
  const apps = Map.groupBy(loadApps(store, via), ({ owner }) => owner);
  const names = only
    ? [only]
    : [...new Set([...owned.keys(), ...apps.keys()])].filter((name) => name !== null);
  return names.sort().map((name) => {
    const count = (wanted: string) => owned.get(name)?.find(({ kind }) => kind === wanted)?.count ?? 0;
    return {
      ...toEntity(namedId('team', name), via.name),
      ...contactOf(store, workspace, name),
      apps: apps.get(name)?.length ?? 0,
      topics: count('topic'),
      groups: count('group'),
    };
  });
}

/** A chat channel or a phone number may be plain text. What looks like a link must be one that can be opened. */
export function contactChanges(contact: {
  [Field in keyof Contact]?: string | null | undefined;
}): FieldChange[] {
  const changes = CONTACT_FIELDS.flatMap((field) => {
    const given = contact[field];
    if (given === undefined) return [];
    const text = given?.trim().replace(/^mailto:/i, '') ?? '';
    if (text && field === 'mail' && !isMailAddress(text))
      fail(
        'bad-input',
        `“${text}” is not a mail address.`,
        'Give one address, such as payments@example.com.',
      );
    if (/^([a-z][\w+.-]*:\/\/|javascript:|data:|file:)/i.test(text) && !safeLink(text)) {
      fail(
        'bad-input',
        `The ${field === 'chat' ? 'chat' : 'on-call'} link is not one that Headwater opens.`,
        'Give an https:// link with no login in it, or plain text such as #payments.',
      );
    }
    if (SECRET_LINK.test(text))
      fail(
        'bad-input',
        'The link is a webhook or holds a token, and the whole team could read it.',
        'Give the link that a person would open, or plain text such as #payments.',
      );
    return normalizeChange({ field, value: text });
  });
  if (changes.length === 0)
    fail('bad-input', 'No contact was given.', 'Give a mail address, a chat or an on-call link.');
  return changes;
}
