import { Mail, MessageSquare, Siren } from 'lucide-react';
import { safeLink } from '../../shared/metadata/contact-links.ts';
import type { Contact, HealthState } from '../../shared/contract/apps.ts';
import { Status, type Tone } from '../ui/Badge.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { Property } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';

type Named = { cluster: string; name: string };

export const AppLink = ({ cluster, name }: Named) => (
  <Link to={{ page: 'app', cluster, name }} title={name}>
    {name}
  </Link>
);

export const TeamLink = ({ cluster, name }: Named) => (
  <Link to={{ page: 'team', cluster, name }} title={name}>
    {name}
  </Link>
);

const HEALTH_TONES: Record<HealthState, Tone> = {
  running: 'ok',
  degraded: 'danger',
  unknown: 'neutral',
  stopped: 'neutral',
};

export const AppHealth = ({ state, reason }: { state: HealthState; reason: string }) => (
  <Status tone={HEALTH_TONES[state]} title={reason}>
    {state}
  </Status>
);

export const CONTACTS = [
  { field: 'chat', label: 'Chat', icon: MessageSquare, example: '#team-payments, or a link' },
  { field: 'mail', label: 'Mail', icon: Mail, example: 'payments@example.com' },
  { field: 'onCall', label: 'On call', icon: Siren, example: 'https://… or tel:…' },
] as const;

export function ContactText({ text }: { text: string }) {
  const link = safeLink(text);
  if (!link)
    return (
      <span className="truncate" title={text}>
        {text}
      </span>
    );
  return (
    <button
      type="button"
      className="link text-link truncate"
      title={link}
      onClick={(event) => {
        event.stopPropagation();
        window.desktop.openLink(link);
      }}
    >
      {text.replace(/^https:\/\//, '')}
    </button>
  );
}

/** Rows for a list of properties. */
export function ContactProperties({ contact, ...team }: Named & { contact: Contact | null }) {
  const known = CONTACTS.flatMap(({ field, label }) =>
    contact?.[field] ? { label, text: contact[field] } : [],
  );
  if (known.length === 0)
    return (
      <Property label="Contact">
        <Link to={{ page: 'team', ...team }} className="link text-link">
          Add the team’s contacts
        </Link>
      </Property>
    );
  return known.map(({ label, text }) => (
    <Property key={label} label={label}>
      <ContactText text={text} />
      <CopyButton text={text} label={`Copy: ${label}`} />
    </Property>
  ));
}
