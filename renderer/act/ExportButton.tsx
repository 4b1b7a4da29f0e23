import { Download } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import {
  EXPORT_LABELS,
  type ExportFormat,
  type ExportSourceInput,
  type ExportUpdate,
} from '../../shared/contract/export.ts';
import { formatBytes, plural } from '../../shared/format.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { Progress } from './Progress.tsx';

const EXTENSIONS = { jsonl: 'jsonl', csv: 'csv', raw: 'raw.jsonl' };
const MAX_PROBLEMS_SHOWN = 3;

function describe(source: ExportSourceInput) {
  if (source.kind === 'sql')
    return { name: 'query', reveal: source.reveal, scope: 'Every row of the query, which is run again.' };
  if (source.kind === 'search')
    return {
      name: 'search',
      reveal: source.query.reveal,
      scope: 'Every match of the search, which is run again.',
    };
  const { cluster, topic, reveal } = source.kind === 'records' ? source : source.query;
  const common = { name: topic, reveal, oneTopic: { cluster, topic } };
  if (source.kind === 'records')
    return {
      ...common,
      scope: `The ${plural(source.positions.length, 'chosen record')} of ${topic}, whole.`,
    };
  const { start, contains, where, sameKeyAs } = source.query;
  const matching = contains || where || sameKeyAs ? 'matching record' : 'record';
  const range =
    start.kind === 'last'
      ? `The last ${plural(start.count, matching)} of ${topic}`
      : `Every ${matching} of ${topic} in the chosen range`;
  return { ...common, scope: `${range}, read afresh and whole.` };
}

function hintOf(format: ExportFormat, source: ExportSourceInput): string {
  if (format === 'raw') return 'The bytes as they are in Kafka, in base64. Produce reads it back.';
  if (format === 'jsonl') return 'One JSON object a line, decoded, with exact numbers.';
  const columns =
    source.kind === 'sql'
      ? 'The columns of the query'
      : source.columns?.length
        ? 'The columns that you picked'
        : 'Key, value and headers';
  return `${columns}, for a spreadsheet. No cell becomes a formula.`;
}

function ExportDialog({ source, onClose }: { source: ExportSourceInput; onClose: () => void }) {
  const about = describe(source);
  const oneTopic = 'oneTopic' in about ? about.oneTopic : null;
  const masks = useQuery('masks.list', oneTopic).data?.masks ?? [];
  const hidden = about.reveal ? 0 : masks.length;
  const [format, setFormat] = useState<ExportFormat>(source.kind === 'sql' ? 'csv' : 'jsonl');
  const [progress, setProgress] = useState<Pick<ExportUpdate, 'records' | 'bytes' | 'fraction'> | null>(null);
  const [failure, setFailure] = useState<Problem | null>(null);
  const [partial, setPartial] = useState<{ title: string; problems: Problem[] } | null>(null);
  const running = useRef<AbortController>(null);
  const unit = source.kind === 'sql' ? 'row' : 'record';
  useEffect(() => () => running.current?.abort(), []);

  async function run() {
    const file = await window.desktop.chooseFile(`${about.name}.${EXTENSIONS[format]}`);
    if (!file) return;
    const { signal } = (running.current = new AbortController());
    const finite =
      source.kind === 'messages' ? { ...source, query: { ...source.query, follow: false } } : source;
    setFailure(null);
    setProgress({ records: 0, bytes: 0, fraction: null });
    try {
      for await (const update of api.stream(
        'export.run',
        { source: finite, format, file: file.ticket },
        signal,
      )) {
        setProgress(update);
        if (!update.done) continue;
        const title = `Exported ${plural(update.records, unit)} to ${file.name}`;
        if (update.problems.length > 0) return setPartial({ title, problems: update.problems });
        showToast({
          tone: 'ok',
          title,
          detail:
            update.masked.length > 0 ? `Masked: ${update.masked.join(', ')}` : formatBytes(update.bytes),
        });
        return onClose();
      }
      showToast({ tone: 'neutral', title: 'Export stopped', detail: 'Nothing was saved.' });
    } catch (error) {
      setFailure(toProblem(error));
    } finally {
      setProgress(null);
    }
  }

  if (partial) {
    return (
      <Dialog
        title="The export is incomplete"
        description={`${partial.title}.`}
        submitLabel="Close"
        cancelLabel={null}
        onSubmit={async () => onClose()}
        onClose={onClose}
      >
        {partial.problems.slice(0, MAX_PROBLEMS_SHOWN).map((problem) => (
          <ProblemNotice key={problem.message} tone="warning" problem={problem} />
        ))}
        {partial.problems.length > MAX_PROBLEMS_SHOWN && (
          <p className="muted">There are more such problems.</p>
        )}
      </Dialog>
    );
  }
  const formats: ExportFormat[] = oneTopic ? ['jsonl', 'csv', 'raw'] : ['jsonl', 'csv'];
  return (
    <Dialog
      title="Export"
      description={about.scope}
      submitLabel="Save as…"
      cancelLabel={progress ? 'Stop' : 'Cancel'}
      onSubmit={run}
      onClose={() => (progress ? running.current?.abort() : onClose())}
    >
      <fieldset className="act-choices" aria-label="Format" disabled={progress !== null}>
        {formats.map((each) => {
          const barred = each === 'raw' && hidden > 0;
          return (
            <label key={each}>
              <input
                type="radio"
                name="format"
                checked={each === format}
                disabled={barred}
                onChange={() => setFormat(each)}
              />
              <strong>{EXPORT_LABELS[each]}</strong>
              <span className="muted">
                {barred ? 'Bytes cannot be masked. Reveal the masked fields first.' : hintOf(each, source)}
              </span>
            </label>
          );
        })}
      </fieldset>
      {about.reveal && (
        <Notice tone="warning" title="Sensitive fields are revealed.">
          The file will hold them as they are.
        </Notice>
      )}
      {hidden > 0 && <p className="muted">{plural(hidden, 'field')} will be masked in the file.</p>}
      {failure && <ProblemNotice problem={failure} />}
      {progress && (
        <Progress fraction={progress.fraction}>
          {plural(progress.records, unit)}, {formatBytes(progress.bytes)}
        </Progress>
      )}
    </Dialog>
  );
}

export function ExportButton({
  source,
  ...look
}: {
  source: ExportSourceInput;
  small?: boolean;
  disabled?: boolean;
}) {
  // What is exported is what was on screen at the click.
  const [opened, setOpened] = useState<ExportSourceInput | null>(null);
  return (
    <>
      <Button {...look} icon={Download} onClick={() => setOpened(source)}>
        Export
      </Button>
      {opened && <ExportDialog source={opened} onClose={() => setOpened(null)} />}
    </>
  );
}
