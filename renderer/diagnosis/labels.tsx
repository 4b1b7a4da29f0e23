import type { Finding, Severity } from '../../shared/contract/diagnosis.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';

export const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'danger',
  warning: 'warning',
  info: 'neutral',
};

export const FindingBadges = ({ findings }: { findings: Finding[] }) => (
  <span className="row tight">
    {findings.map(({ kind, severity, title, text }) => (
      <Badge key={kind} tone={SEVERITY_TONES[severity]} title={text}>
        {title}
      </Badge>
    ))}
  </span>
);
