import {
  ClusterSettings,
  SLOT_LABELS,
  type Slot,
  type Source,
  type Tls,
} from '../../shared/contract/clusters.ts';
import { PLATFORMS, withPlatformPort } from '../../shared/connections/platforms.ts';
import { platformIn, registryUsesTls, type Draft, type Errors } from './draft.ts';
import { given, LOGIN_FIELDS, neededSecret, saslOf } from './login-draft.ts';
import { ROUTE_FIELDS, routeLayersOf } from './route-draft.ts';

const REGISTRY_SECRETS = {
  basic: 'registry.password',
  bearer: 'registryBearer.token',
  oauth: 'registryOAuth.secret',
} as const;

const isBlank = (source: Source) =>
  (source.from === 'value' && source.value === '') ||
  (source.from === 'env' && source.variable === '') ||
  (source.from === 'file' && source.path === '');

function fieldAt([part, layer, name]: PropertyKey[]): keyof Errors {
  if (part !== 'security') return part as keyof Errors;
  if (layer === 'addressMap') return layer;
  const setting = `${String(layer)}.${String(name)}`;
  return (LOGIN_FIELDS[setting] ??
    ROUTE_FIELDS[setting] ??
    (setting in SLOT_LABELS ? setting : name)) as keyof Errors;
}

/** The settings that the draft stands for, or what is wrong with it by field. */
export function settingsOf(draft: Draft): { settings: ClusterSettings | null; errors: Errors } {
  const source = (slot: Slot) => {
    const held = draft.sources[slot];
    return held && !isBlank(held) ? held : null;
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
  const login = given(draft.registryUrl) ? draft.registryLogin : 'none';
  const cloud = { logicalCluster: given(draft.logicalCluster), identityPool: given(draft.identityPool) };
  const registryTls = tlsOf('registryTls', draft.registryVerify, draft.registryMutual);
  const hasRegistryTls =
    registryUsesTls(draft) && (draft.registryMutual || registryTls.ca || registryTls.verify !== 'full');
  const chosen = draft.platform && platformIn(draft);
  const bootstrap = chosen ? withPlatformPort(draft.bootstrap, PLATFORMS[chosen]) : draft.bootstrap;
  const parsed = ClusterSettings.safeParse({
    ...draft,
    bootstrap: bootstrap.trim() ? [bootstrap] : [],
    environment: draft.environment.trim() || null,
    registryUrl: given(draft.registryUrl) ?? null,
    governanceTopic: draft.governanceTopic.trim(),
    governanceCluster: draft.governanceCluster || null,
    security: {
      tls: draft.transport === 'plaintext' ? null : tlsOf('tls', draft.verify, mutual),
      sasl: saslOf(draft, source),
      ...routeLayersOf(draft, source),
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
    errors[fieldAt(path)] ??= `${message}.`;
  }
  const secret = login !== 'none' && REGISTRY_SECRETS[login];
  if (secret && !source(secret)) errors[secret] = `This login needs its ${secret.split('.')[1]}.`;
  if (hasRegistryTls && draft.registryMutual && !source('registryTls.certificate'))
    errors['registryTls.certificate'] = 'Mutual TLS needs a client certificate.';
  const needed = neededSecret(draft);
  if (needed && !source(needed[0])) errors[needed[0]] = needed[1];
  if (mutual && !source('tls.certificate'))
    errors['tls.certificate'] = 'Mutual TLS needs a client certificate.';
  return { settings: parsed.success && Object.keys(errors).length === 0 ? parsed.data : null, errors };
}
