import { useState } from 'react';
import { plural } from '../../shared/format.ts';
import { describeKinds } from '../../shared/wording/ingest.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Age } from '../ui/values.tsx';

/** The sources that still show something, each of which can be taken back. */
export function Ingested({ cluster, keep }: { cluster: string; keep: (source: string) => boolean }) {
  const sources = useQuery('ingested.list', { cluster }).data?.filter(({ source }) => keep(source));
  const [forgetting, setForgetting] = useState<string>();
  const close = () => setForgetting(undefined);
  if (!sources?.length) return null;
  return (
    <Section title="Evidence in use">
      <Card>
        <ul className="card-list" aria-label="Evidence in use">
          {sources.map(({ source, facts, lastSeen }) => (
            <li key={source}>
              <strong className="grow">{describeKinds([source])}</strong>
              <span className="muted">
                {plural(facts, 'fact')}, last seen <Age time={lastSeen} />
              </span>
              <Button small variant="ghost" onClick={() => setForgetting(source)}>
                Forget…
              </Button>
            </li>
          ))}
        </ul>
      </Card>
      {forgetting && (
        <Dialog
          danger
          title={`Forget ${describeKinds([forgetting])}?`}
          description="All that it showed is taken back, for the team too. Ingest it again to bring it back."
          submitLabel="Forget"
          onSubmit={async () => (await act('ingested.forget', { cluster, source: forgetting })) && close()}
          onClose={close}
        />
      )}
    </Section>
  );
}
