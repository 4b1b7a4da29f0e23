import { Download, FileUp } from 'lucide-react';
import { useState } from 'react';
import { METADATA_FORMATS, type MetadataFormat } from '../../shared/contract/transfer.ts';
import type { FileTicket } from '../../shared/desktop.ts';
import { plural } from '../../shared/format.ts';
import { api } from '../api/client.ts';
import { Segmented } from '../ui/inputs.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { showProblem, showToast } from '../ui/Toasts.tsx';
import { ImportPreview, type Importing } from './ImportPreview.tsx';

const EXAMPLE = [
  ['payments.settled', '', 'payments', 'One record for each settlement', 'tier-1'],
  ['payments.settled', 'card.number', '', '', 'PCI'],
  ['group:billing', '', 'finance', '(none)', ''],
];

const Example = () => (
  <table className="sheet-example" aria-label="An example of a sheet">
    <thead>
      <tr>
        {['Topic', 'Field', 'Owner', 'Description', 'Tags'].map((header) => (
          <th key={header}>{header}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {EXAMPLE.map((cells) => (
        <tr key={cells.join()}>
          {cells.map((cell, at) => (
            <td key={at}>{cell}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

function Export({ cluster }: { cluster: string }) {
  const [format, setFormat] = useState<MetadataFormat>('csv');
  async function save(): Promise<void> {
    const file = await window.desktop.chooseFile(`${cluster}-metadata.${format}`);
    if (!file) return;
    const reply = await api.call('metadata.export', { cluster, format, file: file.ticket });
    if (!reply.ok) return showProblem(reply.problem);
    const [warning] = reply.value.warnings;
    const title = `Exported ${plural(reply.value.rows, 'row')} to ${file.name}`;
    showToast({ tone: warning ? 'warning' : 'ok', title, detail: warning?.message });
  }
  return (
    <div className="card-body stack">
      <p className="soft">
        All that people decided: owners, descriptions, tags and fields of your own, with the terms, tag
        definitions and rules. Edit it, and import it here or into another workspace.
      </p>
      <div className="row">
        <Segmented
          label="Format"
          value={format}
          onChange={setFormat}
          options={METADATA_FORMATS.map((value) => ({ value, label: value.toUpperCase() }))}
        />
        <TaskButton icon={Download} task={save}>
          Export…
        </TaskButton>
      </div>
    </div>
  );
}

export function TransferTab({ cluster }: { cluster: string }) {
  const [importing, setImporting] = useState<Importing | null>(null);
  async function read(file: FileTicket, replace: boolean): Promise<void> {
    const asked = { file, replace };
    setImporting(asked);
    const reply = await api.call('import.preview', { cluster, file: file.ticket, replace });
    setImporting((current) => (current === asked ? { ...asked, reply } : current));
  }
  async function choose(): Promise<void> {
    const file = await window.desktop.chooseFile();
    if (file) await read(file, false);
  }
  if (importing)
    return (
      <ImportPreview
        {...importing}
        cluster={cluster}
        onRead={(replace) => void read(importing.file, replace)}
        onClose={() => setImporting(null)}
      />
    );
  return (
    <Scroll>
      <div className="transfer">
        <Section title="Import">
          <Card>
            <div className="card-body stack">
              <p className="soft">
                A spreadsheet saved as CSV, or JSON or YAML. You see every change first, and all of them are
                made or none. A blank cell changes nothing, and (none) clears.
              </p>
              <Example />
              <div className="row">
                <TaskButton variant="primary" icon={FileUp} task={choose}>
                  Choose a file…
                </TaskButton>
              </div>
            </div>
          </Card>
        </Section>
        <Section title="Export">
          <Card>
            <Export cluster={cluster} />
          </Card>
        </Section>
      </div>
    </Scroll>
  );
}
