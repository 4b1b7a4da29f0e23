import { unescape } from 'node:querystring';
import { Tls, type Source } from '../../../shared/contract/clusters.ts';
import type { StoreKind, StoreLogin, StoreSettings } from '../../../shared/contract/stores.ts';
import { fail } from '../../../shared/problem.ts';
import { splitLoginUrl } from '../clusters/registry-url.ts';

type Access = Omit<StoreSettings, 'name'>;

const EXAMPLE = 'postgres://reader@db.example.com:5432/shop?sslmode=verify-full';
const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const USED = ['user', 'password', 'ssl', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslpassword'];
/** Common in pasted URLs, and of no effect on which catalog is read or how safely. */
const IGNORED = /^(application_?name|connect_?timeout|currentschema|schema|pgbouncer|connection_limit)$/i;

export const kindOf = (url: string): StoreKind =>
  /^(jdbc:)?postgres(ql)?:/i.test(url) ? 'postgres' : 'elasticsearch';

export const databaseOf = (url: string): string => unescape(new URL(url).pathname.slice(1));

const typed = (value: string | null): Source | null => (value ? { from: 'value', value } : null);

function tlsOf(params: URLSearchParams, mode: string | null, given: Tls | null): Tls | null {
  const file = (name: string): Source | null => {
    const path = params.get(name);
    return path && path !== 'system' ? { from: 'file', path } : null;
  };
  const tls = Tls.parse({
    ...given,
    ca: file('sslrootcert') ?? given?.ca,
    certificate: file('sslcert') ?? given?.certificate,
    key: file('sslkey') ?? given?.key,
    keyPassword: typed(params.get('sslpassword')) ?? given?.keyPassword,
  });
  if (mode === 'verify-full') return { ...tls, verify: 'full' };
  // As in libpq, `require` checks the certificate only when it has a CA to check it with.
  if (mode === 'verify-ca' || mode === 'require')
    return { ...tls, verify: mode === 'verify-ca' || tls.ca ? 'ca-only' : (given?.verify ?? 'none') };
  const isAskedFor = given !== null || params.has('sslrootcert') || tls.certificate !== null;
  if (mode === 'disable' && isAskedFor)
    fail(
      'bad-input',
      'The address has sslmode=disable, but there are TLS settings.',
      'Remove one of the two.',
    );
  return isAskedFor ? tls : null;
}

/** No message quotes the address, which may hold a password. */
function tidyPostgres({ url: text, login, tls }: Access): Access {
  const url = URL.parse(text.replace(/^jdbc:/i, ''));
  // An unencoded slash, # or ? in a password would leave the rest of it in a later part.
  if (
    !url?.hostname ||
    /[,%]/.test(url.hostname) ||
    url.hash ||
    /@|.\//.test(url.pathname) ||
    /\?[^=?]*@/.test(url.search)
  ) {
    fail(
      'bad-input',
      'The address is not a PostgreSQL URL with one host.',
      `Write it like ${EXAMPLE}, and percent-encode any password in it.`,
    );
  }
  // A plus is no space to libpq.
  const params = new URLSearchParams(url.search.replaceAll('+', '%2B'));
  const unknown = [...params.keys()].find((name) => !USED.includes(name) && !IGNORED.test(name));
  if (unknown !== undefined)
    fail(
      'bad-input',
      `The parameter ${unknown} is not supported.`,
      `Remove it. These are: ${USED.join(', ')}.`,
    );
  const mode = params.get('sslmode') ?? (params.get('ssl') === 'true' ? 'verify-full' : null);
  if (mode !== null && !SSL_MODES.includes(mode))
    fail('bad-input', `sslmode=${mode} is not known.`, `Use one of: ${SSL_MODES.join(', ')}.`);
  if (url.pathname.length < 2)
    fail('bad-input', 'The address names no database.', `Add it after the host, as in ${EXAMPLE}`);
  if (login && login.type !== 'basic')
    fail('bad-input', 'PostgreSQL takes no token or API key.', 'Give a user and a password.');
  const username = unescape(url.username) || params.get('user') || login?.username;
  if (!username) fail('bad-input', 'PostgreSQL needs a user.', `Give one, as in ${EXAMPLE}`);
  const password = typed(unescape(url.password) || params.get('password')) ?? login?.password ?? null;
  return {
    url: `postgres://${url.host}${url.pathname}${mode === 'disable' ? '?sslmode=disable' : ''}`,
    login: { type: 'basic', username, password },
    tls: tlsOf(params, mode, tls),
  };
}

function tidySearch({ url: text, login: given, tls }: Access): Access {
  if (!/^https?:\/\//i.test(text)) {
    fail(
      'bad-input',
      'The address starts with neither postgres:// nor http:// or https://.',
      `Write it like ${EXAMPLE}, or https://search.example.com:9200 for Elasticsearch and OpenSearch.`,
    );
  }
  const { url, login: inUrl } = splitLoginUrl(text, 'The address', 'https://search.example.com:9200');
  // A name with no password is a user here, and its password comes from the settings.
  const username = inUrl?.username || unescape(new URL(text).username);
  const password = inUrl?.username ? inUrl.password : given?.type === 'basic' ? given.password : null;
  const login: StoreLogin | null = inUrl ? { type: 'basic', username, password } : given;
  if (login?.type === 'basic' && !(login.username && login.password))
    fail(
      'bad-input',
      'A basic login needs a user and a password.',
      'Give both, or use a token or an API key.',
    );
  if (tls && url.startsWith('http:'))
    fail(
      'bad-input',
      'There are TLS settings, but the address starts with http://.',
      'Start it with https://.',
    );
  return { url, login, tls };
}

/** Moves the login and the TLS settings out of the address, so that it can be stored and shown. */
export const tidyAccess = (access: Access): Access =>
  kindOf(access.url) === 'postgres' ? tidyPostgres(access) : tidySearch(access);
