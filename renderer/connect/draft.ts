import {
  type ClusterSettings,
  DEFAULT_GOVERNANCE_TOPIC,
  leastUsedColor,
  type Cluster,
  type Color,
  type ImportedConfig,
  type Mode,
  type Security,
  type Slot,
  type Source,
  type Tls,
} from '../../shared/contract/clusters.ts';
import {
  platformOf,
  PLATFORMS,
  withPlatformPort,
  type PlatformName,
} from '../../shared/connections/platforms.ts';
import { sourcesOf } from '../../shared/connections/secret-slots.ts';
import { loginFields, type LoginDraft } from './login-draft.ts';
import { routeFields, type RouteDraft } from './route-draft.ts';

/** The form's values. A layer that is switched off keeps what was typed into it, and is not saved. */
export interface Draft extends LoginDraft, RouteDraft {
  /** Only words the form, and is not saved. Until someone chooses, the brokers' names tell it. */
  platform: PlatformName | 'other' | undefined;
  name: string;
  color: Color;
  environment: string;
  mode: Mode;
  bootstrap: string;
  transport: 'plaintext' | 'tls' | 'mutual-tls';
  verify: Tls['verify'];
  /** One address, or several with commas between them. */
  registryUrl: string;
  registryLogin: 'none' | 'basic' | 'bearer' | 'oauth';
  registryUsername: string;
  tokenUrl: string;
  clientId: string;
  scope: string;
  logicalCluster: string;
  identityPool: string;
  registryMutual: boolean;
  registryVerify: Tls['verify'];
  /** Undefined until someone chooses, which means on. */
  sampling: boolean | undefined;
  sources: Partial<Record<Slot, Source>>;
  governanceTopic: string;
  /** Empty for this cluster. */
  governanceCluster: string;
}

export type Errors = Partial<Record<keyof Draft | Slot, string>>;

/** What each part of the form works with. */
export interface FormProps {
  draft: Draft;
  errors: Errors;
  change: (changes: Partial<Draft>) => void;
}

const securityFields = (security: Security) =>
  ({
    transport: !security.tls ? 'plaintext' : security.tls.certificate ? 'mutual-tls' : 'tls',
    verify: security.tls?.verify ?? 'full',
    ...loginFields(security.sasl),
    sources: Object.fromEntries(sourcesOf(security)),
  }) satisfies Partial<Draft>;

type WithRegistry = Pick<ClusterSettings, 'registryUrl' | 'registryFallbacks' | 'security'>;

function registryFields({ registryUrl, registryFallbacks = [], security }: WithRegistry) {
  const { registry, registryBearer, registryOAuth, registryTls } = security;
  const { logicalCluster = '', identityPool = '' } = registryOAuth ?? registryBearer ?? {};
  return {
    registryUrl: [registryUrl ?? '', ...registryFallbacks].join(', '),
    registryLogin: registryOAuth ? 'oauth' : registryBearer ? 'bearer' : registry ? 'basic' : 'none',
    registryUsername: registry?.username ?? '',
    tokenUrl: registryOAuth?.tokenUrl ?? '',
    clientId: registryOAuth?.clientId ?? '',
    scope: registryOAuth?.scope ?? '',
    logicalCluster,
    identityPool,
    registryMutual: Boolean(registryTls?.certificate),
    registryVerify: registryTls?.verify ?? 'full',
  } satisfies Partial<Draft>;
}

const NO_SECURITY = { tls: null, sasl: null, registry: null };

export const registryUsesTls = ({ registryUrl, registryLogin, tokenUrl }: Draft): boolean =>
  /https:/i.test(registryUrl + (registryLogin === 'oauth' ? tokenUrl : ''));

export const newDraft = (others: Cluster[]): Draft => ({
  name: '',
  color: leastUsedColor(others),
  environment: '',
  mode: 'metadata',
  bootstrap: '',
  sampling: undefined,
  governanceTopic: DEFAULT_GOVERNANCE_TOPIC,
  governanceCluster: '',
  platform: undefined,
  ...securityFields(NO_SECURITY),
  ...routeFields({}),
  ...registryFields({ registryUrl: null, security: NO_SECURITY }),
});

export const draftOf = (cluster: Cluster): Draft => ({
  name: cluster.name,
  color: cluster.color,
  environment: cluster.environment ?? '',
  mode: cluster.mode,
  bootstrap: cluster.bootstrap.join(', '),
  sampling: cluster.sampling,
  governanceTopic: cluster.governanceTopic,
  governanceCluster: cluster.governanceCluster ?? '',
  platform: undefined,
  ...securityFields(cluster.security),
  ...routeFields(cluster.security),
  ...registryFields(cluster),
});

/** A config replaces TLS and the login. The tunnel stays, as do the address and the registry if it names none. */
export function withConfig(draft: Draft, config: ImportedConfig): Draft {
  const { bootstrap, security, registryUrl } = config;
  const next = {
    ...draft,
    ...securityFields(security),
    bootstrap: bootstrap.join(', ') || draft.bootstrap,
  };
  const stays = (slot: string) => slot.startsWith('tunnel') || (!registryUrl && slot.startsWith('registry'));
  const kept = Object.entries(draft.sources).filter(([slot]) => stays(slot));
  return {
    ...next,
    ...(registryUrl && registryFields(config)),
    sources: { ...next.sources, ...Object.fromEntries(kept) },
  };
}

export const platformIn = ({ platform, bootstrap }: Draft): PlatformName | undefined =>
  platform === 'other' ? undefined : (platform ?? platformOf(bootstrap));

/** A platform's usual port, TLS and login. */
export function presetFor(platform: PlatformName, draft: Draft): Partial<Draft> {
  const preset = PLATFORMS[platform];
  const isPresetUser = Object.values(PLATFORMS).some(({ username }) => username === draft.username);
  return {
    platform,
    bootstrap: withPlatformPort(draft.bootstrap, preset),
    transport: preset.mechanism ? 'tls' : 'mutual-tls',
    mechanism: preset.mechanism ?? 'none',
    username: preset.username ?? (isPresetUser ? '' : draft.username),
  };
}

/** A store's password is asked for only once there may be a store, or if one is already set. */
export function needsStorePassword(
  { sources }: Pick<Draft, 'sources'>,
  store: Slot,
  password: Slot,
): boolean {
  const source = sources[store];
  const mayBeStore = source?.from === 'file' && !/(^|\.(pem|crt|cer|der))$/i.test(source.path);
  return mayBeStore || sources[password] !== undefined;
}

/** From the config's file name if that says anything, or else from the first host. */
export function suggestName(bootstrap: string, fileName: string | undefined, others: Cluster[]): string {
  const fromFile = fileName
    ?.replace(/(\.(properties|conf|config|txt))+$/i, '')
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word && !/^(client|kafka|kcat|kafkacat|config|admin|consumer|producer)$/i.test(word))
    .join('-');
  const host = /^(?:\w+:\/\/)?([\w.-]+)(?=(:\d+)?([\s,;]|$))/.exec(bootstrap.trim())?.[1] ?? '';
  const fromHost = /^(localhost|127\.[\d.]+)$/i.test(host) ? 'local' : host.replace(/\.\D.*/, '');
  const base = (fromFile || fromHost).slice(0, 60);
  let name = base;
  for (let count = 2; others.some((other) => other.name === name); count++) name = `${base}-${count}`;
  return name;
}
