import { ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import type { Runner } from '../../shared/contract/apps.ts';
import { formatDuration } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Status, type Tone } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age } from '../ui/values.tsx';

const STATES: Record<Runner['state'], [Tone, string]> = {
  up: ['ok', 'up'],
  failing: ['danger', 'failing'],
  silent: ['warning', 'no answer'],
  unchecked: ['neutral', 'not asked yet'],
  'not-allowed': ['neutral', 'not asked'],
};

const allow = (host: string, allowed = true) => act('runners.allow', { hosts: [host], allowed });

export const Runners = ({ runners }: { runners: Runner[] }) => (
  <ul className="card-list" aria-label="Runners">
    {runners.map(({ url, name, intervalMs, host, state, reason, checkedAt, service }) => (
      <li key={url}>
        <div className="grow">
          <div className="row">
            {name && <strong>{name}</strong>}
            <code className="truncate">{url}</code>
          </div>
          <p className="muted">
            {reason} Every {formatDuration(intervalMs)}
            {checkedAt && (
              <>
                , {service?.live ? 'as of' : 'last'} <Age time={checkedAt} />
              </>
            )}
            .
          </p>
        </div>
        {state === 'not-allowed' && (
          <TaskButton small task={() => allow(host)}>
            Allow {host}
          </TaskButton>
        )}
        <Status tone={STATES[state][0]}>{STATES[state][1]}</Status>
      </li>
    ))}
  </ul>
);

export function AllowedHosts() {
  const { data: hosts, problem } = useQuery('runners.hosts', {});
  const [typed, setTyped] = useState('');
  if (!hosts) return <Pending problem={problem} />;
  return (
    <Scroll>
      <Section title="Hosts that this laptop may ask">
        <p className="soft">
          Anyone on the team can register a health URL, so this laptop asks none until you allow its host.
        </p>
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            void allow(typed.trim()).then((saved) => saved && setTyped(''));
          }}
        >
          <Input
            aria-label="Host"
            placeholder="payments.internal:8080"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit" disabled={typed.trim() === ''}>
            Allow
          </Button>
        </form>
        <Card>
          {hosts.length === 0 ? (
            <EmptyState icon={ShieldCheck} title="No host is allowed" />
          ) : (
            <ul className="card-list" aria-label="Allowed hosts">
              {hosts.map((host) => (
                <li key={host}>
                  <code className="grow">{host}</code>
                  <TaskButton small variant="ghost" task={() => allow(host, false)}>
                    Remove
                  </TaskButton>
                </li>
              ))}
            </ul>
          )}
        </Card>
      </Section>
    </Scroll>
  );
}
