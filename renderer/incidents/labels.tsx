import { ExternalLink } from 'lucide-react';
import type { DataIncident } from '../../shared/contract/inbound.ts';
import { describeState, isGrave } from '../../shared/metadata/data-incidents.ts';
import { parseId } from '../../shared/ids.ts';
import { EntityLink } from '../catalog/links.tsx';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import './incidents.css';

type Props = { incident: DataIncident };

export const toneOf = (incident: DataIncident): Tone =>
  incident.state === 'closed'
    ? 'neutral'
    : isGrave(incident) && !incident.bearing?.possible
      ? 'danger'
      : 'warning';

export const StateBadge = ({ incident }: Props) => (
  <Badge tone={toneOf(incident)}>
    {[incident.severity, describeState(incident)].filter(Boolean).join(' · ')}
  </Badge>
);

export function TableLink({ id, cluster }: { id: string; cluster: string }) {
  const { kind = 'entity', name = id } = parseId(id) ?? {};
  return <EntityLink entity={{ id, kind, name, cluster }} withIcon />;
}

/** Anyone who may write to the governance topic can set the link, so its title shows where it leads. */
export const OpenButton = ({ incident: { url } }: Props) =>
  url && (
    <Button small icon={ExternalLink} title={url} onClick={() => window.desktop.openLink(url)}>
      {URL.parse(url)?.host}
    </Button>
  );
