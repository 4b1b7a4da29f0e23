import { FileUp } from 'lucide-react';
import { useState } from 'react';
import { useRun } from '../api/use-run.ts';
import { Ingested } from '../audit/Ingested.tsx';
import { IngestStatus } from '../audit/IngestStatus.tsx';
import { isLog } from '../audit/LogsTab.tsx';
import { Button } from '../ui/Button.tsx';
import { Field, TextArea } from '../ui/inputs.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';

export function DocumentsTab({ cluster }: { cluster: string }) {
  const run = useRun<'ingest.file' | 'ingest.text'>();
  const [text, setText] = useState('');
  const [app, setApp] = useState('');
  const options = { cluster, app: app.trim() || null };

  async function ingestFile(): Promise<void> {
    const chosen = await window.desktop.chooseFile();
    if (chosen) await run.start('ingest.file', { ...options, file: chosen.ticket });
  }

  return (
    <Scroll>
      <Section title={`Ingest a document about ${cluster}`}>
        <Card>
          <div className="card-body stack">
            <p className="soft">
              OpenLineage events, AsyncAPI 2 or 3, a Backstage <code>catalog-info.yaml</code>, or what a
              Streams topology’s <code>describe()</code> prints. The kind is detected.
            </p>
            <Field label="Text">
              {(control) => (
                <TextArea
                  {...control}
                  className="mono"
                  rows={8}
                  wrap="off"
                  placeholder="Paste it here, or choose a file"
                  value={text}
                  onChange={({ target }) => setText(target.value)}
                />
              )}
            </Field>
            <div className="field-pairs">
              <TextEntry
                label="Application"
                hint="A Streams topology needs its application.id. For AsyncAPI it replaces the title."
                value={app}
                onChange={setApp}
              />
            </div>
            <div className="row">
              <Button
                variant="primary"
                disabled={run.running || text.trim() === ''}
                onClick={() => void run.start('ingest.text', { ...options, text })}
              >
                Ingest the text
              </Button>
              <Button icon={FileUp} disabled={run.running} onClick={() => void ingestFile()}>
                Choose a file…
              </Button>
            </div>
            <IngestStatus run={run} />
          </div>
        </Card>
      </Section>
      <Ingested cluster={cluster} keep={(source) => !isLog(source)} />
    </Scroll>
  );
}
