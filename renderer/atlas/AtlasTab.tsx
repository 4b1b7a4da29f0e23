import { BookOpen, Plus } from 'lucide-react';
import { useState } from 'react';
import type { AtlasSource } from '../../shared/contract/atlas.ts';
import { plural } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { EndpointDialog } from '../endpoints/EndpointDialog.tsx';
import { EndpointRow } from '../endpoints/EndpointsTab.tsx';
import { Badge, Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { Age } from '../ui/values.tsx';
import { Omissions } from './Omissions.tsx';
import { Transfer } from './Transfer.tsx';

function SourceRow({ name, facts, lastSeen, service, cluster }: AtlasSource & { cluster: string }) {
  const [forgetting, setForgetting] = useState(false);
  const close = () => setForgetting(false);
  const { problem, importedAt, following, omitted = [], setAside = [] } = service ?? {};
  const unread = setAside.map(
    ({ partition, offset, reason }) => `Partition ${partition}, offset ${offset}: ${reason}`,
  );
  const lists = [
    ...omitted,
    { reason: 'The latest notifications that were set aside', count: unread.length, names: unread },
  ];
  return (
    <li>
      <div className="grow">
        <div className="row">
          <strong>{name}</strong>
          {service && <Badge>{following ? `A service follows ${following}` : 'A service imports it'}</Badge>}
          <span className="muted">
            {plural(facts, 'fact')}
            {lastSeen && (
              <>
                , last news <Age time={lastSeen} />
              </>
            )}
          </span>
        </div>
        {problem && <p className="soft">{`${problem.message} ${problem.remedy}`}</p>}
        <Omissions omitted={lists.filter(({ count }) => count > 0)} />
      </div>
      {service && (
        <Status tone={problem ? 'danger' : importedAt ? 'ok' : 'neutral'}>
          {problem ? (
            'failing'
          ) : importedAt ? (
            <span>
              read whole <Age time={importedAt} />
            </span>
          ) : (
            'not read yet'
          )}
        </Status>
      )}
      <Button small variant="ghost" onClick={() => setForgetting(true)}>
        Forget…
      </Button>
      {forgetting && (
        <Dialog
          danger
          title={`Forget what came from ${name}?`}
          description="It is taken back for the whole team, until the next import. Atlas stays as it is."
          submitLabel="Forget"
          onSubmit={() => act('atlas.forget', { cluster, name }).then(close)}
          onClose={close}
        />
      )}
    </li>
  );
}

export function AtlasTab({ cluster }: { cluster: string }) {
  const { data, problem } = useQuery('endpoints.list', { cluster });
  const sources = useQuery('atlas.sources', { cluster }).data ?? [];
  const [adding, setAdding] = useState(false);
  if (!data) return <Pending problem={problem} />;
  const servers = data.filter(({ kind }) => kind === 'atlas');
  return (
    <Scroll>
      <Section
        title={`Apache Atlas for ${cluster}`}
        aside={
          <Button small icon={Plus} onClick={() => setAdding(true)}>
            Add an Atlas…
          </Button>
        }
      >
        <Card>
          {servers.length === 0 ? (
            <EmptyState icon={BookOpen} title="No Atlas is added on this laptop">
              Add one to import its tags, terms and lineage, or to push this catalog to it. Neither needs the
              service.
            </EmptyState>
          ) : (
            <ul className="card-list" aria-label="Atlas servers">
              {servers.map((each) => (
                <EndpointRow key={each.name} endpoint={each} />
              ))}
            </ul>
          )}
        </Card>
      </Section>
      {servers.map((each) => (
        <Transfer key={JSON.stringify([cluster, each.name, each.url, each.atlas])} endpoint={each} />
      ))}
      {sources.length > 0 && (
        <Section title="What the team has from Atlas">
          <Card>
            <ul className="card-list" aria-label="Imports">
              {sources.map((each) => (
                <SourceRow key={each.name} cluster={cluster} {...each} />
              ))}
            </ul>
          </Card>
        </Section>
      )}
      {adding && <EndpointDialog cluster={cluster} kinds={['atlas']} onClose={() => setAdding(false)} />}
    </Scroll>
  );
}
