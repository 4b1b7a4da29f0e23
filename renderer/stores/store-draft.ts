import { Tls, type Slot, type Source } from '../../shared/contract/clusters.ts';
import type { DataStore, StoreKind, StoreLogin, StoreSettings } from '../../shared/contract/stores.ts';

/** The form shows a store's secrets with the fields of a cluster's. */
export const SECRET: Slot = 'sasl.password';
const TLS_SOURCES = ['ca', 'caPassword', 'certificate', 'key', 'storePassword', 'keyPassword'] as const;

export interface StoreDraft {
  kind: StoreKind;
  name: string;
  url: string;
  login: StoreLogin['type'] | 'none';
  username: string;
  /** `default` leaves it to the address. */
  verify: Tls['verify'] | 'default';
  sources: Partial<Record<Slot, Source>>;
}

export function draftOf(saved: DataStore | undefined): StoreDraft {
  const { kind = 'postgres', name = '', url = '', login, tls } = saved ?? {};
  const secret = login?.type === 'basic' ? login.password : login?.token;
  const sources = [[SECRET, secret], ...TLS_SOURCES.map((each) => [`tls.${each}`, tls?.[each]])];
  return {
    kind,
    name,
    url,
    login: login?.type ?? 'none',
    username: login?.type === 'basic' ? login.username : '',
    verify: tls?.verify ?? 'default',
    sources: Object.fromEntries(sources.filter(([, source]) => source)) as StoreDraft['sources'],
  };
}

/** Takes a pasted login out of the address, so that the password is not left on the screen. */
export function withLoginMoved(draft: StoreDraft): StoreDraft {
  const [, scheme = '', user = '', password, rest = ''] =
    /^\s*((?:postgres(?:ql)?|https?):\/\/)([^:/?#]*)(?::([^/?#]*))?@([^@]*)$/i.exec(draft.url) ?? [];
  if (!user) return draft;
  try {
    const typed = password ? { [SECRET]: { from: 'value', value: decodeURIComponent(password) } } : {};
    const sources = { ...draft.sources, ...typed };
    return { ...draft, url: scheme + rest, login: 'basic', username: decodeURIComponent(user), sources };
  } catch {
    // A stray percent sign: the engine takes the address as it is.
    return draft;
  }
}

export const suggestedName = ({ kind, url }: StoreDraft): string =>
  kind === 'postgres' ? (/\/\/[^/]+\/([\w.-]+)(?:\?|$)/.exec(url)?.[1] ?? '') : 'search';

export const mayUseTls = ({ kind, url }: StoreDraft): boolean =>
  kind === 'postgres' || /^\s*https:/i.test(url);

export function settingsOf(draft: StoreDraft): StoreSettings {
  const { kind, url, username, verify, sources } = draft;
  const filled = (slot: Slot) => {
    const source = sources[slot];
    return source && !Object.values(source).includes('') ? source : null;
  };
  const type = kind === 'postgres' ? 'basic' : draft.login;
  const login: StoreLogin | null =
    type === 'basic'
      ? { type, username: username.trim(), password: filled(SECRET) }
      : type === 'none'
        ? null
        : { type, token: filled(SECRET) ?? { from: 'value', value: '' } };
  const material = Object.fromEntries(TLS_SOURCES.map((each) => [each, filled(`tls.${each}`)]));
  const tls = verify === 'default' || !mayUseTls(draft) ? null : { ...Tls.parse({ verify }), ...material };
  return { name: draft.name.trim() || suggestedName(draft), url, login, tls };
}
