import type { Tls } from '../../shared/contract/clusters.ts';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Section } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { needsStorePassword } from './draft.ts';
import { SourceField, type SecretsProps } from './SourceField.tsx';

const TRANSPORTS = [
  { value: 'plaintext', label: 'Plaintext' },
  { value: 'tls', label: 'TLS' },
  { value: 'mutual-tls', label: 'Mutual TLS' },
] as const;

export const CHECKS = [
  { value: 'full', label: 'Certificate and host name' },
  { value: 'ca-only', label: 'Certificate only' },
  { value: 'none', label: 'Nothing (unsafe)' },
] as const;

interface TlsFieldsProps {
  form: SecretsProps;
  layer: 'tls' | 'registryTls';
  mutual: boolean;
}

export function TlsFields({ form, layer, mutual }: TlsFieldsProps) {
  const { draft, change } = form;
  const isBrokers = layer === 'tls';
  const verifyField = isBrokers ? 'verify' : 'registryVerify';
  const named = (label: string) =>
    isBrokers ? label : `Registry ${label.replace(/^.(?=[a-z])/, (first) => first.toLowerCase())}`;
  const field = (name: Exclude<keyof Tls, 'verify'>, label: string, hint?: string) => (
    <SourceField form={form} slot={`${layer}.${name}`} label={named(label)} hint={hint} />
  );
  return (
    <>
      {field(
        'ca',
        isBrokers ? 'CA or truststore' : 'CA',
        'PEM, JKS or PKCS12. Leave it empty to trust the system’s authorities.',
      )}
      {needsStorePassword(draft, `${layer}.ca`, `${layer}.caPassword`) &&
        field('caPassword', 'Truststore password')}
      {mutual && (
        <>
          {field('certificate', 'Client certificate', 'A PEM certificate, or a JKS or PKCS12 keystore.')}
          {needsStorePassword(draft, `${layer}.certificate`, `${layer}.storePassword`) &&
            field('storePassword', 'Keystore password')}
          {field('key', 'Client key', 'Only if the key is in a file of its own.')}
          {field('keyPassword', 'Key password', 'Only if the key has a password of its own.')}
        </>
      )}
      <div className="field">
        <span aria-hidden>Verify</span>
        <Select
          label={isBrokers ? 'Verify' : 'Registry check'}
          options={CHECKS}
          value={draft[verifyField]}
          onChange={(verify) => change({ [verifyField]: verify })}
        />
      </div>
      {draft[verifyField] === 'none' && (
        <Notice tone="warning" title="Any certificate is accepted.">
          Anyone on the way could pose as the {isBrokers ? 'broker' : 'registry'}.
        </Notice>
      )}
    </>
  );
}

export function EncryptionFields(form: SecretsProps) {
  const {
    draft: { transport },
    change,
  } = form;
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
      {transport !== 'plaintext' && <TlsFields form={form} layer="tls" mutual={transport === 'mutual-tls'} />}
    </Section>
  );
}
