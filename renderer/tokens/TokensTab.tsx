import { KeyRound, Plus } from 'lucide-react';
import type { Token } from '../../shared/contract/tokens.ts';
import { authorOf } from '../../shared/ids.ts';
import { ROLE_HELP } from '../../shared/tokens.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { TagLine } from '../metadata/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Age, None } from '../ui/values.tsx';
import { createToken, ROLE_LABELS } from './TokenDialog.tsx';

const SOON_MS = 7 * 86_400_000;

function revoke({ name, cluster }: Token): void {
  if (cluster === null) return;
  openDialog((close) => (
    <Dialog
      danger
      title={`Revoke the token ${name}?`}
      description="The service refuses it from its next request on, and that cannot be undone. What it wrote stays."
      submitLabel="Revoke"
      onSubmit={() => act('tokens.revoke', { cluster, name }).then((done) => done && close())}
      onClose={close}
    />
  ));
}

function TokenState({ token: { state, expiresAt, revokedAt } }: { token: Token }) {
  const time = revokedAt ?? expiresAt;
  if (time === null) return <Status tone="ok">Never expires</Status>;
  const isSoon = Date.parse(time) - Date.now() < SOON_MS;
  return (
    <Status tone={state !== 'active' ? 'neutral' : isSoon ? 'warning' : 'ok'}>
      <span>
        {{ active: 'Expires', expired: 'Expired', revoked: 'Revoked' }[state]} <Age time={time} />
      </span>
    </Status>
  );
}

const COLUMNS: ArrayColumn<Token>[] = [
  {
    id: 'name',
    header: 'Name',
    width: 'minmax(160px, 2fr)',
    sortBy: ({ name }) => name,
    cell: ({ name, state }) => (
      <span className={state === 'active' ? 'truncate' : 'truncate muted'} title={name}>
        {name}
      </span>
    ),
  },
  {
    id: 'role',
    header: 'Role',
    width: '90px',
    sortBy: ({ role }) => role,
    cell: ({ role }) => <span title={ROLE_HELP[role]}>{ROLE_LABELS[role]}</span>,
  },
  {
    id: 'barred',
    header: 'Barred from',
    width: 'minmax(140px, 2fr)',
    cell: ({ barredTags }) => (barredTags.length > 0 ? <TagLine tags={barredTags} /> : <None />),
  },
  {
    id: 'state',
    header: 'State',
    width: '190px',
    sortBy: ({ state, expiresAt }) => `${state} ${expiresAt ?? 'never'}`,
    cell: (token) => <TokenState token={token} />,
  },
  {
    id: 'by',
    header: 'Created by',
    width: 'minmax(110px, 1fr)',
    optional: true,
    sortBy: ({ createdBy }) => createdBy,
    cell: ({ createdBy }) => <span className="truncate">{authorOf({ source: createdBy })}</span>,
  },
  {
    id: 'created',
    header: 'Created',
    width: '110px',
    optional: true,
    sortBy: ({ createdAt }) => createdAt,
    cell: ({ createdAt }) => <Age time={createdAt} />,
  },
  {
    id: 'actions',
    header: 'Actions',
    width: '90px',
    cell: (token) =>
      token.state === 'active' && (
        <Button small aria-label={`Revoke ${token.name}`} onClick={() => revoke(token)}>
          Revoke…
        </Button>
      ),
  },
];

export function TokensTab({ cluster }: { cluster: string }) {
  const { data: tokens, problem } = useQuery('tokens.list', { cluster });
  if (!tokens) return <Pending problem={problem} />;
  const create = (
    <Button icon={Plus} variant="primary" onClick={() => createToken(cluster)}>
      Create a token…
    </Button>
  );
  if (tokens.length === 0) {
    return (
      <EmptyState icon={KeyRound} title="This data folder has no token" action={create}>
        A token lets a pipeline or an application use <code>headwater serve</code> when it runs on this data
        folder. A service elsewhere keeps its own.
      </EmptyState>
    );
  }
  return (
    <>
      <Toolbar>
        <span className="muted grow">
          For <code>headwater serve</code> on this data folder. A service elsewhere keeps its own tokens.
        </span>
        {create}
      </Toolbar>
      <ArrayTable
        label="Tokens"
        columns={COLUMNS}
        rows={tokens}
        initialSort={{ by: 'state', descending: false }}
      />
    </>
  );
}
