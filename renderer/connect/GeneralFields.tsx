import { MODES, type Cluster, type Mode } from '../../shared/contract/clusters.ts';
import { PLATFORM_NAMES, PLATFORMS } from '../../shared/connections/platforms.ts';
import { Badge } from '../ui/Badge.tsx';
import { Select } from '../ui/inputs.tsx';
import { Section } from '../ui/layout.tsx';
import { Swatches } from '../ui/Swatches.tsx';
import { platformIn, presetFor, type FormProps } from './draft.ts';
import { TextField } from './TextField.tsx';

const MODE_TEXTS: Record<Mode, { title: string; writes: string }> = {
  'read-only': {
    title: 'Read-only',
    writes: 'Sends no write at all. Your tags and notes stay on this computer.',
  },
  metadata: {
    title: 'Metadata',
    writes: 'Creates and writes only Headwater’s own topic, to share tags and owners with your team.',
  },
  full: {
    title: 'Full',
    writes: 'Also allows changes to the cluster itself, each one after you confirm it.',
  },
};

const ENVIRONMENTS = ['production', 'staging', 'development'];

const PLATFORM_CHOICES = [
  { value: 'other', label: 'Apache Kafka, or another' } as const,
  ...PLATFORM_NAMES.map((value) => ({ value, label: PLATFORMS[value].label })),
];

export function IdentityFields({ others, ...form }: FormProps & { others: Cluster[] }) {
  const { draft, change } = form;
  const environments = new Set([...others.flatMap(({ environment }) => environment ?? []), ...ENVIRONMENTS]);
  const platform = platformIn(draft);
  const preset = platform && PLATFORMS[platform];
  return (
    <Section title="Cluster">
      <TextField form={form} field="name" label="Name" maxLength={64} />
      <div className="field">
        <span aria-hidden>Platform</span>
        <Select
          label="Platform"
          options={PLATFORM_CHOICES}
          value={platform ?? 'other'}
          onChange={(next) => change(next === 'other' ? { platform: next } : presetFor(next, draft))}
        />
        {preset && <p>{preset.help}</p>}
      </div>
      <TextField
        form={form}
        field="bootstrap"
        label="Brokers"
        className="mono"
        placeholder={preset?.example ?? 'kafka1.example.com:9092, kafka2.example.com:9092'}
      />
      <TextField
        form={form}
        field="environment"
        label="Environment"
        placeholder="Optional, such as production"
        maxLength={32}
        list="environments"
      />
      <datalist id="environments">
        {[...environments].map((environment) => (
          <option key={environment} value={environment} />
        ))}
      </datalist>
      <Swatches value={draft.color} onChange={(color) => change({ color })} />
    </Section>
  );
}

export function ModeFields({ draft, change }: FormProps) {
  return (
    <Section title="What Headwater may write">
      <div className="modes" role="radiogroup" aria-label="Mode">
        {MODES.map((mode) => (
          <label key={mode}>
            <input type="radio" name="mode" checked={draft.mode === mode} onChange={() => change({ mode })} />
            <span className="row">
              <strong>{MODE_TEXTS[mode].title}</strong>
              {mode === 'metadata' && <Badge>Default</Badge>}
            </span>
            <p>{MODE_TEXTS[mode].writes}</p>
          </label>
        ))}
      </div>
    </Section>
  );
}

export function GovernanceFields({ others, ...form }: FormProps & { others: Cluster[] }) {
  const hosts = others.filter(({ governanceCluster, recording }) => governanceCluster === null && !recording);
  return (
    <Section title="Team workspace">
      <TextField
        form={form}
        field="governanceTopic"
        label="Governance topic"
        className="mono"
        hint="Everyone who uses this topic sees the same tags, owners and history."
      />
      {hosts.length > 0 && (
        <div className="field">
          <span aria-hidden>Kept on</span>
          <Select
            label="Kept on"
            options={[
              { value: '', label: 'This cluster' },
              ...hosts.map(({ name }) => ({ value: name, label: name })),
            ]}
            value={form.draft.governanceCluster}
            onChange={(governanceCluster) => form.change({ governanceCluster })}
          />
        </div>
      )}
    </Section>
  );
}
