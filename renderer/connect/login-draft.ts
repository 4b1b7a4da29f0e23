import { formatExtensions, parseExtensions } from '../../shared/connections/connection-text.ts';
import type { Mechanism, Sasl, Slot, Source } from '../../shared/contract/clusters.ts';

export interface LoginDraft {
  mechanism: Mechanism | 'none';
  username: string;
  oauthUrl: string;
  oauthClient: string;
  oauthScope: string;
  oauthAudience: string;
  oauthExtensions: string;
  awsFrom: 'default' | 'profile' | 'keys';
  awsRegion: string;
  awsProfile: string;
  awsKeyId: string;
  awsRole: string;
  awsExternalId: string;
  awsSessionName: string;
}

/** The field that holds each setting. */
export const LOGIN_FIELDS: Record<string, keyof LoginDraft> = {
  'sasl.tokenUrl': 'oauthUrl',
  'sasl.clientId': 'oauthClient',
  'sasl.extensions': 'oauthExtensions',
  'sasl.region': 'awsRegion',
  'sasl.profile': 'awsProfile',
  'sasl.accessKeyId': 'awsKeyId',
  'sasl.roleArn': 'awsRole',
};

export const given = (text: string): string | undefined => text.trim() || undefined;

export function loginFields(sasl: Sasl | null): LoginDraft {
  const oauth = sasl?.mechanism === 'OAUTHBEARER' ? sasl : undefined;
  const iam = sasl?.mechanism === 'AWS_MSK_IAM' ? sasl : undefined;
  return {
    mechanism: sasl?.mechanism ?? 'none',
    username: sasl && 'username' in sasl ? sasl.username : '',
    oauthUrl: oauth?.tokenUrl ?? '',
    oauthClient: oauth?.clientId ?? '',
    oauthScope: oauth?.scope ?? '',
    oauthAudience: oauth?.audience ?? '',
    oauthExtensions: formatExtensions(oauth?.extensions),
    awsFrom: iam?.accessKeyId ? 'keys' : iam?.profile ? 'profile' : 'default',
    awsRegion: iam?.region ?? '',
    awsProfile: iam?.profile ?? '',
    awsKeyId: iam?.accessKeyId ?? '',
    awsRole: iam?.roleArn ?? '',
    awsExternalId: iam?.externalId ?? '',
    awsSessionName: iam?.sessionName ?? '',
  };
}

/** For the contract to check. */
export function saslOf(draft: LoginDraft, source: (slot: Slot) => Source | null): unknown {
  const { mechanism } = draft;
  if (mechanism === 'none') return null;
  if (mechanism === 'OAUTHBEARER') {
    const ca = /^https:/i.test(draft.oauthUrl.trim()) && source('sasl.ca');
    return {
      mechanism,
      tokenUrl: draft.oauthUrl.trim(),
      clientId: draft.oauthClient.trim(),
      secret: source('sasl.secret'),
      scope: given(draft.oauthScope),
      audience: given(draft.oauthAudience),
      extensions: given(draft.oauthExtensions) && parseExtensions(draft.oauthExtensions),
      ...(ca && { ca, caPassword: source('sasl.caPassword') }),
    };
  }
  if (mechanism !== 'AWS_MSK_IAM')
    return { mechanism, username: draft.username.trim(), password: source('sasl.password') };
  return {
    mechanism,
    region: given(draft.awsRegion),
    ...(draft.awsFrom === 'profile' && { profile: draft.awsProfile.trim() }),
    ...(draft.awsFrom === 'keys' && {
      accessKeyId: draft.awsKeyId.trim(),
      awsSecret: source('sasl.awsSecret'),
      awsToken: source('sasl.awsToken'),
    }),
    ...(given(draft.awsRole) && {
      roleArn: draft.awsRole.trim(),
      externalId: given(draft.awsExternalId),
      sessionName: given(draft.awsSessionName),
    }),
  };
}

/** The secret that this login cannot do without, and what to say if it is missing. */
export function neededSecret({ mechanism, awsFrom }: LoginDraft): [Slot, string] | null {
  if (mechanism === 'OAUTHBEARER') return ['sasl.secret', 'OAuth needs the client’s secret.'];
  if (mechanism === 'AWS_MSK_IAM')
    return awsFrom === 'keys' ? ['sasl.awsSecret', 'A key needs its secret.'] : null;
  return mechanism === 'none' ? null : ['sasl.password', 'A login needs a password.'];
}
