import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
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

const SEVERITY_ICONS = { critical: CircleAlert, warning: TriangleAlert, info: Info };

export function SeverityIcon({ severity }: { severity: Severity }) {
  const Icon = SEVERITY_ICONS[severity];
  return (
    <span className="toned" data-tone={SEVERITY_TONES[severity]}>
      <Icon role="img" aria-label={severity} />
    </span>
  );
}
