import { Field, Segmented, Select, TextArea } from '../ui/inputs.tsx';
import { Section } from '../ui/layout.tsx';
import { SourceField, type SecretsProps } from './SourceField.tsx';
import { FieldError, TextField } from './TextField.tsx';

const TUNNELS = [
  { value: 'none', label: 'Direct' },
  { value: 'ssh', label: 'SSH tunnel' },
  { value: 'socks', label: 'SOCKS5 proxy' },
] as const;

const SSH_LOGINS = [
  { value: 'agent', label: 'The SSH agent' },
  { value: 'key', label: 'A private key' },
  { value: 'password', label: 'A password' },
] as const;

const CARRIED = 'Also carries the registry, Connect, Prometheus and the token URL.';

function SshFields(form: SecretsProps) {
  const { draft, change } = form;
  return (
    <>
      <TextField
        form={form}
        field="tunnelServer"
        label="SSH server"
        className="mono"
        placeholder="ana@bastion.example.com:22"
        hint={CARRIED}
      />
      <div className="field">
        <span aria-hidden>Log in with</span>
        <Select
          label="Log in with"
          options={SSH_LOGINS}
          value={draft.sshLogin}
          onChange={(sshLogin) => change({ sshLogin })}
        />
      </div>
      {draft.sshLogin === 'password' && (
        <SourceField form={form} slot="tunnel.password" label="SSH password" />
      )}
      {draft.sshLogin === 'key' && (
        <>
          <SourceField form={form} slot="tunnel.key" label="SSH key" />
          <SourceField
            form={form}
            slot="tunnel.keyPassword"
            label="Passphrase"
            hint="Only if the key has one."
          />
        </>
      )}
      <TextField
        form={form}
        field="hostKey"
        label="Host key"
        className="mono"
        placeholder="SHA256:…"
        hint={
          draft.hostKey.trim()
            ? 'A server that shows any other key is refused.'
            : 'Empty goes by known_hosts. The test shows a new key to confirm.'
        }
      />
      {!draft.hostKey.trim() && (
        <TextField
          form={form}
          field="knownHosts"
          label="Known hosts"
          className="mono"
          placeholder="~/.ssh/known_hosts"
        />
      )}
    </>
  );
}

const SocksFields = (form: SecretsProps) => (
  <>
    <TextField
      form={form}
      field="tunnelServer"
      label="Proxy"
      className="mono"
      placeholder="localhost:1080, or user@host:port"
      hint={CARRIED}
    />
    {form.draft.tunnelServer.includes('@') && (
      <SourceField form={form} slot="tunnel.password" label="Proxy password" />
    )}
  </>
);

export function RouteFields(form: SecretsProps) {
  const { draft, errors, change } = form;
  const mapHint = 'One port-forward on each line. TLS still checks the advertised name.';
  return (
    <Section
      title="Network"
      aside={
        <Segmented
          label="Network"
          options={TUNNELS}
          value={draft.tunnel}
          onChange={(tunnel) => change({ tunnel })}
        />
      }
    >
      {draft.tunnel === 'ssh' && <SshFields {...form} />}
      {draft.tunnel === 'socks' && <SocksFields {...form} />}
      {draft.tunnel !== 'none' && (
        <TextField
          form={form}
          field="bypass"
          label="Bypass for"
          placeholder="Optional, such as login.example.com, *.okta.com"
        />
      )}
      <Field
        label="Address map"
        hint={errors.addressMap ? <FieldError>{errors.addressMap}</FieldError> : mapHint}
      >
        {(control) => (
          <TextArea
            {...control}
            className="mono"
            rows={Math.min(8, draft.addressMap.split('\n').length)}
            wrap="off"
            placeholder="kafka-0.kafka.svc:9092 = localhost:19100"
            aria-invalid={errors.addressMap !== undefined}
            value={draft.addressMap}
            onChange={({ target }) => change({ addressMap: target.value })}
          />
        )}
      </Field>
    </Section>
  );
}
