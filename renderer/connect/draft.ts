import {
  ClusterSettings,
  DEFAULT_GOVERNANCE_TOPIC,
  leastUsedColor,
  SLOT_LABELS,
  type Cluster,
  type Color,
  type ImportedConfig,
  type Mechanism,
  type Mode,
  type Security,
  type Slot,
  type Source,
  type Tls,
} from '../../shared/contract/clusters.ts';
import { sourcesOf } from '../../shared/secret-slots.ts';

/** The form's values. A layer that is switched off keeps what was typed into it, and is not saved. */
export interface Draft {
  name: string;
  color: Color;
  environment: string;
  mode: Mode;
  bootstrap: string;
  transport: 'plaintext' | 'tls' | 'mutual-tls';
  verify: Tls['verify'];
  mechanism: Mechanism | 'none';
  username: string;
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
    mechanism: security.sasl?.mechanism ?? 'none',
    username: security.sasl?.username ?? '',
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
  ...securityFields(NO_SECURITY),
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
  ...securityFields(cluster.security),
  ...registryFields(cluster),
});

/** A config replaces TLS and the login. The address and the registry stay if it names none. */
export function withConfig(draft: Draft, config: ImportedConfig): Draft {
  const { bootstrap, security, registryUrl } = config;
  const next = {
    ...draft,
    ...securityFields(security),
    bootstrap: bootstrap.join(', ') || draft.bootstrap,
  };
  if (registryUrl) return { ...next, ...registryFields(config) };
  const kept = Object.entries(draft.sources).filter(([slot]) => slot.startsWith('registry'));
  return { ...next, sources: { ...next.sources, ...Object.fromEntries(kept) } };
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

const REGISTRY_SECRETS = {
  basic: 'registry.password',
  bearer: 'registryBearer.token',
  oauth: 'registryOAuth.secret',
} as const;

const isBlank = (source: Source) =>
  (source.from === 'value' && source.value === '') ||
  (source.from === 'env' && source.variable === '') ||
  (source.from === 'file' && source.path === '');

/** The settings that the draft stands for, or what is wrong with it by field. */
export function settingsOf(draft: Draft): { settings: ClusterSettings | null; errors: Errors } {
  const source = (slot: Slot) => {
    const given = draft.sources[slot];
    return given && !isBlank(given) ? given : null;
  };
  const mutual = draft.transport === 'mutual-tls';
  const tlsOf = (layer: 'tls' | 'registryTls', verify: Tls['verify'], withCertificate: boolean) => ({
    verify,
    ca: source(`${layer}.ca`),
    caPassword: source(`${layer}.caPassword`),
    ...(withCertificate && {
      certificate: source(`${layer}.certificate`),
      key: source(`${layer}.key`),
      storePassword: source(`${layer}.storePassword`),
      keyPassword: source(`${layer}.keyPassword`),
    }),
  });
  const given = (text: string) => text.trim() || undefined;
  const login = given(draft.registryUrl) ? draft.registryLogin : 'none';
  const cloud = { logicalCluster: given(draft.logicalCluster), identityPool: given(draft.identityPool) };
  const registryTls = tlsOf('registryTls', draft.registryVerify, draft.registryMutual);
  const hasRegistryTls =
    registryUsesTls(draft) && (draft.registryMutual || registryTls.ca || registryTls.verify !== 'full');
  const parsed = ClusterSettings.safeParse({
    ...draft,
    bootstrap: draft.bootstrap.trim() ? [draft.bootstrap] : [],
    environment: draft.environment.trim() || null,
    registryUrl: given(draft.registryUrl) ?? null,
    governanceTopic: draft.governanceTopic.trim(),
    governanceCluster: draft.governanceCluster || null,
    security: {
      tls: draft.transport === 'plaintext' ? null : tlsOf('tls', draft.verify, mutual),
      sasl:
        draft.mechanism === 'none'
          ? null
          : {
              mechanism: draft.mechanism,
              username: draft.username.trim(),
              password: source('sasl.password'),
            },
      registry:
        login === 'basic'
          ? { username: draft.registryUsername, password: source('registry.password') }
          : null,
      ...(login === 'bearer' && { registryBearer: { ...cloud, token: source('registryBearer.token') } }),
      ...(login === 'oauth' && {
        registryOAuth: {
          ...cloud,
          tokenUrl: draft.tokenUrl.trim(),
          clientId: draft.clientId.trim(),
          secret: source('registryOAuth.secret'),
          scope: given(draft.scope),
        },
      }),
      ...(hasRegistryTls && { registryTls }),
    },
  });

  const errors: Errors = {};
  for (const { path, message } of parsed.error?.issues ?? []) {
    const slot = path.slice(1, 3).join('.');
    const field = path[0] !== 'security' ? path[0] : slot in SLOT_LABELS ? slot : path[2];
    errors[field as keyof Errors] ??= `${message}.`;
  }
  const secret = login !== 'none' && REGISTRY_SECRETS[login];
  if (secret && !source(secret)) errors[secret] = `This login needs its ${secret.split('.')[1]}.`;
  if (hasRegistryTls && draft.registryMutual && !source('registryTls.certificate'))
    errors['registryTls.certificate'] = 'Mutual TLS needs a client certificate.';
  if (draft.mechanism !== 'none' && !source('sasl.password'))
    errors['sasl.password'] = 'A login needs a password.';
  if (mutual && !source('tls.certificate'))
    errors['tls.certificate'] = 'Mutual TLS needs a client certificate.';
  return { settings: parsed.success && Object.keys(errors).length === 0 ? parsed.data : null, errors };
}
