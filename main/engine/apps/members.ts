// Turns the lists of a registration into fields, and refuses what would mislead.
import {
  CLAIM_LISTS,
  DEFAULT_INTERVAL_MS,
  MIN_INTERVAL_MS,
  RUNNER_PREFIX,
  TIE_WORDS,
} from '../../../shared/metadata/app-fields.ts';
import type { Registration, RunnerSpec } from '../../../shared/contract/apps.ts';
import {
  CLAIM_KINDS,
  claimField,
  edgeField,
  type ClaimKind,
} from '../../../shared/metadata/evidence-fields.ts';
import { TAG_PREFIX, tagField } from '../../../shared/metadata/fields.ts';
import { canonicalId, kafkaId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import { normalizeChange } from '../governance/edits.ts';
import type { FieldChange } from '../governance/field-change.ts';

export type Warn = (message: string, remedy: string) => void;

/** The fields of one list all start with `prefix`. `members` is undefined if the list was left out. */
export interface MemberList {
  prefix: string;
  members: FieldChange[] | undefined;
}

const SECRET_PARAMETER =
  /token|secret|passw|signature|credential|session|jwt|(key|pass|pwd)$|^(auth|authorization|sig|code)$/i;

/** Before an @ or among the parameters. Azure's `container@account` is no login. */
const hasLogin = (address: string) =>
  /:\/\/[^/]*:.*@|^https?:\/\/[^/]*@/i.test(address) ||
  [...address.matchAll(/[?&;]([^?&;=]+)=/g)].some(([, key = '']) => SECRET_PARAMETER.test(key));

const withType = (principal: string) =>
  /^\w+:/.test(principal) ? principal.replace(/^user:\s*/i, 'User:') : `User:${principal}`;

function claim(kind: ClaimKind, typed: string): string {
  const name = kind === 'principal' ? withType(typed) : typed;
  if (name === '*' || (kind === 'principal' && /^\w+:\*?$/.test(name)))
    fail(
      'bad-input',
      `The ${TIE_WORDS[kind]} ${typed} would claim everyone's.`,
      'Give a name, or a prefix such as billing-*.',
    );
  if (name.slice(0, -1).includes('*'))
    fail(
      'bad-input',
      `The ${TIE_WORDS[kind]} ${typed} has a * before its end.`,
      'Only a prefix can be claimed, such as billing-*.',
    );
  return claimField(kind, name);
}

function dataset({ clusterId, name: cluster }: Connection, name: string): string {
  if (hasLogin(name))
    fail(
      'bad-input',
      'An input or an output has a login in it.',
      'Name the system instead: postgres://INSTANCE/TABLE.',
    );
  const id = canonicalId(name);
  if (id) return id;
  if (!/^[\w.-]{1,249}$/.test(name))
    fail(
      'bad-input',
      `“${name}” is not a topic's name.`,
      'List each topic by name, and any other dataset by id: postgres://INSTANCE/TABLE.',
    );
  if (clusterId === null) fail('no-workspace', `${cluster} has never been reached.`, `Sync ${cluster} once.`);
  return kafkaId(clusterId, 'topic', name);
}

function runner(
  { url: typed, name = null, intervalMs = DEFAULT_INTERVAL_MS }: RunnerSpec,
  warn: Warn,
): FieldChange {
  const url = /^https?:\/\//i.test(typed.trim()) ? URL.parse(typed.trim()) : null;
  // Not quoted: it may hold a password.
  if (!url)
    fail(
      'bad-input',
      "A runner's URL is not an HTTP address.",
      'Write it like https://billing.internal/health.',
    );
  const secrets = [...url.searchParams.keys()].filter((key) => SECRET_PARAMETER.test(key));
  const path = url.pathname.replace(/;jsessionid=[^/;]*/i, '');
  if (url.username || url.password || secrets.length > 0 || path !== url.pathname) {
    url.pathname = path;
    url.username = url.password = '';
    for (const key of secrets) url.searchParams.delete(key);
    warn(
      `The login in the runner ${url.href} was left out, since the whole team could read it.`,
      'Give a health URL that needs none.',
    );
  }
  url.hash = '';
  return {
    field: RUNNER_PREFIX + url.href,
    value: { name: name?.trim() || null, intervalMs: Math.max(intervalMs, MIN_INTERVAL_MS) },
  };
}

export function memberLists(via: Connection, registration: Registration, warn: Warn): MemberList[] {
  const list = (prefix: string, names: string[] | undefined, fieldOf: (name: string) => string) => ({
    prefix,
    members: names?.flatMap((name) =>
      name.trim() ? normalizeChange({ field: fieldOf(name.trim()), value: true }) : [],
    ),
  });
  const edges = (relation: 'reads' | 'writes', names: string[] | undefined) =>
    list(edgeField(relation, ''), names, (name) => edgeField(relation, dataset(via, name)));
  return [
    list(TAG_PREFIX, registration.tags, tagField),
    edges('reads', registration.inputs),
    edges('writes', registration.outputs),
    ...CLAIM_KINDS.map((kind) =>
      list(claimField(kind, ''), registration[CLAIM_LISTS[kind]], (name) => claim(kind, name)),
    ),
    {
      prefix: RUNNER_PREFIX,
      members: registration.runners?.map((each) => normalizeChange(runner(each, warn))),
    },
  ];
}
