import { MECHANISMS } from '../../shared/contract/clusters.ts';
import { mskRegionOf, PLATFORMS } from '../../shared/connections/platforms.ts';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Section } from '../ui/layout.tsx';
import { needsStorePassword, platformIn } from './draft.ts';
import { SourceField, type SecretsProps } from './SourceField.tsx';
import { TextField } from './TextField.tsx';

const LOGINS = [
  { value: 'none', label: 'None' } as const,
  ...MECHANISMS.map((value) => ({ value, label: value === 'AWS_MSK_IAM' ? 'AWS IAM' : value })),
];

const AWS_SOURCES = [
  { value: 'default', label: 'The environment, or the default profile' },
  { value: 'profile', label: 'A profile' },
  { value: 'keys', label: 'An access key' },
] as const;

function PasswordFields(form: SecretsProps) {
  const platform = platformIn(form.draft);
  const [user, password] = (platform && PLATFORMS[platform].terms) ?? ['User name', 'Password'];
  // The engine reads both from the config, since they are rotated together.
  const isInConfig = form.draft.sources['sasl.password']?.from === 'config';
  return (
    <>
      <TextField form={form} field="username" label={user} readOnly={isInConfig} />
      <SourceField form={form} slot="sasl.password" label={password} />
    </>
  );
}

function OAuthFields(form: SecretsProps) {
  const { draft } = form;
  const isEventHubs = platformIn(draft) === 'event-hubs';
  return (
    <>
      <TextField
        form={form}
        field="oauthUrl"
        label="Token URL"
        className="mono"
        placeholder="https://login.example.com/oauth2/token"
        hint="For the client credentials grant. Tokens are renewed before they expire."
      />
      <TextField
        form={form}
        field="oauthClient"
        label="OAuth client id"
        readOnly={draft.sources['sasl.secret']?.from === 'config'}
      />
      <SourceField form={form} slot="sasl.secret" label="OAuth secret" />
      <TextField
        form={form}
        field="oauthScope"
        label="OAuth scope"
        placeholder={isEventHubs ? 'https://NAMESPACE.servicebus.windows.net/.default' : 'Optional'}
      />
      <TextField form={form} field="oauthAudience" label="Audience" placeholder="Optional" />
      <TextField
        form={form}
        field="oauthExtensions"
        label="Extensions"
        placeholder="Optional, such as logicalCluster=lkc-…, identityPoolId=pool-…"
      />
      {/^https:/i.test(draft.oauthUrl.trim()) && (
        <>
          <SourceField
            form={form}
            slot="sasl.ca"
            label="Issuer’s CA"
            hint="Leave it empty to trust the system’s authorities."
          />
          {needsStorePassword(draft, 'sasl.ca', 'sasl.caPassword') && (
            <SourceField form={form} slot="sasl.caPassword" label="Its store password" />
          )}
        </>
      )}
    </>
  );
}

function IamFields(form: SecretsProps) {
  const { draft, change } = form;
  const region = mskRegionOf(draft.bootstrap);
  return (
    <>
      <div className="field">
        <span aria-hidden>Credentials from</span>
        <Select
          label="Credentials from"
          options={AWS_SOURCES}
          value={draft.awsFrom}
          onChange={(awsFrom) => change({ awsFrom })}
        />
      </div>
      {draft.awsFrom === 'profile' && (
        <TextField
          form={form}
          field="awsProfile"
          label="Profile"
          hint="Of ~/.aws, with keys, single sign-on, a role or a credential process."
        />
      )}
      {draft.awsFrom === 'keys' && (
        <>
          <TextField form={form} field="awsKeyId" label="Access key id" className="mono" />
          <SourceField form={form} slot="sasl.awsSecret" label="Secret access key" />
          <SourceField
            form={form}
            slot="sasl.awsToken"
            label="Session token"
            hint="Only for a temporary key."
          />
        </>
      )}
      <TextField
        form={form}
        field="awsRegion"
        label="Region"
        placeholder={region ? `${region}, by the brokers’ names` : 'Such as eu-west-1'}
      />
      <TextField
        form={form}
        field="awsRole"
        label="Role to assume"
        placeholder="Optional, as arn:aws:iam::…:role/…"
      />
      {draft.awsRole.trim() && (
        <>
          <TextField form={form} field="awsExternalId" label="External id" placeholder="Optional" />
          <TextField form={form} field="awsSessionName" label="Session name" placeholder="headwater" />
        </>
      )}
    </>
  );
}

export function LoginFields(form: SecretsProps) {
  const { draft, change } = form;
  const { mechanism } = draft;
  const Fields =
    mechanism === 'OAUTHBEARER' ? OAuthFields : mechanism === 'AWS_MSK_IAM' ? IamFields : PasswordFields;
  return (
    <Section
      title="SASL login"
      aside={
        <Segmented
          label="SASL mechanism"
          options={LOGINS}
          value={mechanism}
          onChange={(mechanism) => change({ mechanism })}
        />
      }
    >
      {mechanism === 'none' ? (
        <div className="field">
          <span />
          <p>Kerberos (GSSAPI) is not supported.</p>
        </div>
      ) : (
        <Fields {...form} />
      )}
    </Section>
  );
}
