import { MECHANISMS, type Slot } from '../../shared/contract/clusters.ts';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Section } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { SourceField, type SecretsProps } from './SourceField.tsx';
import { TextField } from './TextField.tsx';

const TRANSPORTS = [
  { value: 'plaintext', label: 'Plaintext' },
  { value: 'tls', label: 'TLS' },
  { value: 'mutual-tls', label: 'Mutual TLS' },
] as const;

const CHECKS = [
  { value: 'full', label: 'Certificate and host name' },
  { value: 'ca-only', label: 'Certificate only' },
  { value: 'none', label: 'Nothing (unsafe)' },
] as const;

const LOGINS = [
  { value: 'none', label: 'None' } as const,
  ...MECHANISMS.map((mechanism) => ({ value: mechanism, label: mechanism })),
];

export function EncryptionFields(form: SecretsProps) {
  const { draft, change } = form;
  const { transport, verify, sources } = draft;
  /** A store's password is asked for only once there may be a store, or if one is already set. */
  const needsPassword = (store: Slot, password: Slot) => {
    const source = sources[store];
    const mayBeStore = source?.from === 'file' && !/(^|\.(pem|crt|cer|der))$/i.test(source.path);
    return mayBeStore || sources[password] !== undefined;
  };
  return (
    <Section
      title="Encryption"
      aside={
        <Segmented
          label="Encryption"
          options={TRANSPORTS}
          value={transport}
          onChange={(transport) => change({ transport })}
        />
      }
    >
      {transport !== 'plaintext' && (
        <>
          <SourceField
            form={form}
            slot="tls.ca"
            label="CA or truststore"
            hint="PEM, JKS or PKCS12. Leave it empty to trust the system’s authorities."
          />
          {needsPassword('tls.ca', 'tls.caPassword') && (
            <SourceField form={form} slot="tls.caPassword" label="Truststore password" />
          )}
          {transport === 'mutual-tls' && (
            <>
              <SourceField
                form={form}
                slot="tls.certificate"
                label="Client certificate"
                hint="A PEM certificate, or a JKS or PKCS12 keystore."
              />
              {needsPassword('tls.certificate', 'tls.storePassword') && (
                <SourceField form={form} slot="tls.storePassword" label="Keystore password" />
              )}
              <SourceField
                form={form}
                slot="tls.key"
                label="Client key"
                hint="Only if the key is in a file of its own."
              />
              <SourceField
                form={form}
                slot="tls.keyPassword"
                label="Key password"
                hint="Only if the key has a password of its own."
              />
            </>
          )}
          <div className="field">
            <span aria-hidden>Verify</span>
            <Select
              label="Verify"
              options={CHECKS}
              value={verify}
              onChange={(verify) => change({ verify })}
            />
          </div>
          {verify === 'none' && (
            <Notice tone="warning" title="Any certificate is accepted.">
              Anyone on the way could pose as the broker.
            </Notice>
          )}
        </>
      )}
    </Section>
  );
}

export function LoginFields(form: SecretsProps) {
  const { draft, change } = form;
  return (
    <Section
      title="SASL login"
      aside={
        <Segmented
          label="SASL mechanism"
          options={LOGINS}
          value={draft.mechanism}
          onChange={(mechanism) => change({ mechanism })}
        />
      }
    >
      {draft.mechanism !== 'none' && (
        <>
          <TextField
            form={form}
            field="username"
            label="User name"
            // The engine reads both from the config, since they are rotated together.
            readOnly={draft.sources['sasl.password']?.from === 'config'}
          />
          <SourceField form={form} slot="sasl.password" label="Password" />
        </>
      )}
    </Section>
  );
}

export function RegistryFields(form: SecretsProps) {
  return (
    <Section title="Schema registry">
      <TextField form={form} field="registryUrl" label="Registry URL" className="mono" />
      <TextField form={form} field="registryUsername" label="Registry user" />
      <SourceField form={form} slot="registry.password" label="Registry password" />
    </Section>
  );
}
