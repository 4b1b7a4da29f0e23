import {
  ClusterSettings,
  DEFAULT_GOVERNANCE_TOPIC,
  leastUsedColor,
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
  /** Null hides the field: only a config or the CLI brings a registry. */
  registryUrl: string | null;
  registryUsername: string;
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
    registryUsername: security.registry?.username ?? '',
    sources: Object.fromEntries(sourcesOf(security)),
  }) satisfies Partial<Draft>;

export const newDraft = (others: Cluster[]): Draft => ({
  name: '',
  color: leastUsedColor(others),
  environment: '',
  mode: 'metadata',
  bootstrap: '',
  registryUrl: null,
  governanceTopic: DEFAULT_GOVERNANCE_TOPIC,
  governanceCluster: '',
  ...securityFields({ tls: null, sasl: null, registry: null }),
});

export const draftOf = (cluster: Cluster): Draft => ({
  name: cluster.name,
  color: cluster.color,
  environment: cluster.environment ?? '',
  mode: cluster.mode,
  bootstrap: cluster.bootstrap.join(', '),
  registryUrl: cluster.registryUrl,
  governanceTopic: cluster.governanceTopic,
  governanceCluster: cluster.governanceCluster ?? '',
  ...securityFields(cluster.security),
});

/** A config replaces TLS and the login. The address and the registry stay if it names none. */
export function withConfig(draft: Draft, { bootstrap, security, registryUrl }: ImportedConfig): Draft {
  const next = {
    ...draft,
    ...securityFields(security),
    bootstrap: bootstrap.join(', ') || draft.bootstrap,
  };
  if (registryUrl) return { ...next, registryUrl };
  const sources = { ...next.sources, 'registry.password': draft.sources['registry.password'] };
  return { ...next, sources, registryUsername: draft.registryUsername };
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
  const registryPassword = draft.registryUrl ? source('registry.password') : null;
  const parsed = ClusterSettings.safeParse({
    ...draft,
    bootstrap: draft.bootstrap.trim() ? [draft.bootstrap] : [],
    environment: draft.environment.trim() || null,
    registryUrl: draft.registryUrl?.trim() || null,
    governanceTopic: draft.governanceTopic.trim(),
    governanceCluster: draft.governanceCluster || null,
    security: {
      tls:
        draft.transport === 'plaintext'
          ? null
          : {
              verify: draft.verify,
              ca: source('tls.ca'),
              caPassword: source('tls.caPassword'),
              ...(mutual && {
                certificate: source('tls.certificate'),
                key: source('tls.key'),
                storePassword: source('tls.storePassword'),
                keyPassword: source('tls.keyPassword'),
              }),
            },
      sasl:
        draft.mechanism === 'none'
          ? null
          : {
              mechanism: draft.mechanism,
              username: draft.username.trim(),
              password: source('sasl.password'),
            },
      registry: registryPassword && { username: draft.registryUsername, password: registryPassword },
    },
  });

  const errors: Errors = {};
  for (const { path, message } of parsed.error?.issues ?? []) {
    const field = path[0] === 'security' ? path.slice(1, 3).join('.') : path[0];
    errors[(field === 'sasl.username' ? 'username' : field) as keyof Errors] ??= `${message}.`;
  }
  if (draft.mechanism !== 'none' && !source('sasl.password'))
    errors['sasl.password'] = 'A login needs a password.';
  if (mutual && !source('tls.certificate'))
    errors['tls.certificate'] = 'Mutual TLS needs a client certificate.';
  return { settings: parsed.success && Object.keys(errors).length === 0 ? parsed.data : null, errors };
}
