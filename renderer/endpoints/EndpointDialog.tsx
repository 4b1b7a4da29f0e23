import { useState } from 'react';
import { AtlasScope } from '../../shared/contract/atlas.ts';
import { Tls, type Source } from '../../shared/contract/clusters.ts';
import {
  ENDPOINT_LABELS,
  ENDPOINT_PORTS,
  type Endpoint,
  type EndpointKind,
  type EndpointLogin,
} from '../../shared/contract/endpoints.ts';
import { RangerOptions } from '../../shared/contract/ranger.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { ScopeFields } from '../atlas/ScopeFields.tsx';
import { OptionFields, tidyOptions } from '../ranger/OptionFields.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useOutcome } from '../ui/use-outcome.ts';

const LOGINS = [
  { value: 'none', label: 'No login' },
  { value: 'basic', label: 'Password' },
  { value: 'bearer', label: 'Token' },
] as const;

const secretOf = (login: EndpointLogin | null | undefined) =>
  login?.type === 'basic' ? login.password : login?.token;

export function EndpointDialog({
  cluster,
  kinds,
  saved,
  onClose,
}: {
  cluster: string;
  /** Those to choose from. */
  kinds: readonly [EndpointKind, ...EndpointKind[]];
  saved?: Endpoint;
  onClose: () => void;
}) {
  const savedCa = saved?.tls?.ca?.from === 'file' ? saved.tls.ca.path : '';
  const [kind, setKind] = useState<EndpointKind>(saved?.kind ?? kinds[0]);
  const [scope, setScope] = useState(saved?.atlas ?? AtlasScope.parse({}));
  const [ranger, setRanger] = useState(saved?.ranger ?? RangerOptions.parse({}));
  const [name, setName] = useState(saved?.name ?? '');
  const [url, setUrl] = useState(saved?.url ?? '');
  const [type, setType] = useState<(typeof LOGINS)[number]['value']>(saved?.login?.type ?? 'none');
  const [username, setUsername] = useState(saved?.login?.type === 'basic' ? saved.login.username : '');
  const [secret, setSecret] = useState('');
  const [ca, setCa] = useState(savedCa);

  const kept = saved?.login?.type === type && !saved.missingSecret ? secretOf(saved.login) : undefined;
  const source: Source = secret === '' && kept ? kept : { from: 'value', value: secret };
  const changes = {
    url,
    ...(kind === 'atlas' && { atlas: { ...scope, topics: scope.topics.filter((each) => each.trim()) } }),
    ...(kind === 'ranger' && { ranger: tidyOptions(ranger) }),
    login:
      type === 'none'
        ? null
        : type === 'basic'
          ? { type, username, password: source }
          : { type, token: source },
    tls:
      ca === savedCa
        ? (saved?.tls ?? null)
        : Tls.parse({ ...saved?.tls, ca: ca ? { from: 'file', path: ca } : null }),
  };
  const settings = { cluster, kind, name: name.trim() || kind, ...changes };
  const [outcome, setOutcome] = useOutcome<Reply<{ summary: string }>>(settings);

  async function save(): Promise<void> {
    const reply = await (saved
      ? api.call('endpoints.update', { cluster, name: saved.name, changes })
      : api.call('endpoints.add', settings));
    if (!reply.ok) return setOutcome(reply);
    onClose();
    void api.call('endpoints.test', { cluster, name: reply.value.name });
  }

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : 'Add a server'}
      description="Only this laptop knows its address and login. Headwater changes nothing there unless you ask."
      submitLabel="Save"
      canSubmit={url.trim() !== ''}
      onSubmit={save}
      onClose={onClose}
    >
      {!saved && kinds.length > 1 && (
        <div>
          <Segmented
            label="Kind"
            value={kind}
            onChange={setKind}
            options={kinds.map((value) => ({ value, label: ENDPOINT_LABELS[value] }))}
          />
        </div>
      )}
      <TextEntry
        label="Address"
        autoFocus
        placeholder={`http://${kind}.internal:${ENDPOINT_PORTS[kind]}`}
        value={url}
        onChange={setUrl}
      />
      {!saved && <TextEntry label="Name" placeholder={kind} value={name} onChange={setName} />}
      {kind === 'atlas' && <ScopeFields scope={scope} onChange={setScope} />}
      <div>
        <Segmented label="Login" value={type} onChange={setType} options={LOGINS} />
      </div>
      {type !== 'none' && (
        <div className="field-pairs">
          {type === 'basic' && <TextEntry label="User" value={username} onChange={setUsername} />}
          <TextEntry
            label={type === 'basic' ? 'Password' : 'Token'}
            type="password"
            autoComplete="off"
            placeholder={kept && 'Unchanged'}
            value={secret}
            onChange={setSecret}
          />
        </div>
      )}
      {kind === 'ranger' && <OptionFields options={ranger} onChange={setRanger} />}
      {/^https:/i.test(url) && (
        <TextEntry
          label="CA file"
          hint="Its path, if the system does not trust the server."
          value={ca}
          onChange={setCa}
        />
      )}
      <div>
        <TaskButton
          disabled={url.trim() === ''}
          task={async () => setOutcome(await api.call('endpoints.try', settings))}
        >
          Test
        </TaskButton>
      </div>
      {outcome &&
        (outcome.ok ? (
          <Notice tone="ok" title={outcome.value.summary} />
        ) : (
          <ProblemNotice problem={outcome.problem} />
        ))}
    </Dialog>
  );
}
