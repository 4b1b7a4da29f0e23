import { Segmented, Switch } from '../ui/inputs.tsx';
import { Section } from '../ui/layout.tsx';
import { registryUsesTls, type FormProps } from './draft.ts';
import { TlsFields } from './SecurityFields.tsx';
import { SourceField, type SecretsProps } from './SourceField.tsx';
import { TextField } from './TextField.tsx';

const LOGINS = [
  { value: 'none', label: 'No login' },
  { value: 'basic', label: 'Basic' },
  { value: 'bearer', label: 'Bearer' },
  { value: 'oauth', label: 'OAuth' },
] as const;

export function RegistryFields(form: SecretsProps) {
  const { draft, change } = form;
  const isUsed = draft.registryUrl.trim() !== '';
  const login = isUsed ? draft.registryLogin : 'none';
  const choice = isUsed && (
    <Segmented
      label="Registry login"
      options={LOGINS}
      value={login}
      onChange={(registryLogin) => change({ registryLogin })}
    />
  );
  return (
    <Section title="Schema registry" aside={choice}>
      <TextField
        form={form}
        field="registryUrl"
        label="Registry URL"
        className="mono"
        hint="Optional. Separate several with commas."
      />
      {login === 'basic' && (
        <>
          <TextField form={form} field="registryUsername" label="Registry user" />
          <SourceField form={form} slot="registry.password" label="Registry password" />
        </>
      )}
      {login === 'bearer' && <SourceField form={form} slot="registryBearer.token" label="Token" />}
      {login === 'oauth' && (
        <>
          <TextField form={form} field="tokenUrl" label="Token endpoint" className="mono" />
          <TextField form={form} field="clientId" label="Client id" />
          <SourceField form={form} slot="registryOAuth.secret" label="Client secret" />
          <TextField form={form} field="scope" label="Scope" placeholder="Optional" />
        </>
      )}
      {(login === 'bearer' || login === 'oauth') && (
        <>
          <TextField
            form={form}
            field="logicalCluster"
            label="Logical cluster"
            placeholder="lsrc-…, on Confluent Cloud"
          />
          <TextField
            form={form}
            field="identityPool"
            label="Identity pool"
            placeholder="pool-…, on Confluent Cloud"
          />
        </>
      )}
      {isUsed && registryUsesTls(draft) && (
        <>
          <div className="field">
            <span aria-hidden>Mutual TLS</span>
            <Switch checked={draft.registryMutual} onChange={(registryMutual) => change({ registryMutual })}>
              Show the registry a certificate
            </Switch>
          </div>
          <TlsFields form={form} layer="registryTls" mutual={draft.registryMutual} />
        </>
      )}
    </Section>
  );
}

export const SamplingFields = ({ draft, change }: FormProps) => (
  <Section title="Payload fields">
    <div className="field">
      <span aria-hidden>Sampling</span>
      <Switch checked={draft.sampling !== false} onChange={(sampling) => change({ sampling })}>
        Read a few records of each topic
      </Switch>
      <p>So that search finds fields. Only their names and types are kept.</p>
    </div>
  </Section>
);
