import { FileUp, SendHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { InputFormat } from '../../shared/contract/produce.ts';
import type { FileTicket } from '../../shared/desktop.ts';
import { Button } from '../ui/Button.tsx';
import { Segmented, Select, Switch } from '../ui/inputs.tsx';
import { Properties, Property } from '../ui/layout.tsx';
import { EncodingSelect, RecordFields } from './RecordFields.tsx';
import { BLANK, toRequest, useTyped } from './typed.ts';
import { WriteDialog } from './WriteDialog.tsx';

interface TopicProps {
  cluster: string;
  topic: string;
}

const SOURCES = [
  { value: 'record', label: 'One record' },
  { value: 'file', label: 'A file' },
] as const;

const INPUT_FORMATS: { value: InputFormat; label: string }[] = [
  { value: 'auto', label: 'Detect' },
  { value: 'raw', label: 'Byte-exact export' },
  { value: 'records', label: 'Records: {key, value, headers}' },
  { value: 'array', label: 'Array: a value for each element' },
  { value: 'lines', label: 'Lines: a value for each line' },
  { value: 'whole', label: 'Whole: one value' },
];

function ProduceDialog({ cluster, topic, onClose }: TopicProps & { onClose: () => void }) {
  const [typed = BLANK, setTyped] = useTyped(cluster, topic);
  const [source, setSource] = useState<'record' | 'file'>('record');
  const [file, setFile] = useState<FileTicket | null>(null);
  const [format, setFormat] = useState<InputFormat>('auto');
  const [encodings, setEncodings] = useState(BLANK);
  const [flags, setFlags] = useState({ repartition: false, newTimestamps: false });
  const fromFile = file && {
    ...toRequest(cluster, topic, encodings),
    ...flags,
    input: { file: file.ticket, format },
  };
  return (
    <WriteDialog
      title={`Produce to ${topic}`}
      cluster={cluster}
      request={source === 'record' ? toRequest(cluster, topic, typed) : fromFile}
      onWritten={() => source === 'record' && setTyped(undefined)}
      onClose={onClose}
    >
      <div className="row">
        <Segmented label="What to produce" value={source} options={SOURCES} onChange={setSource} />
      </div>
      {source === 'record' ? (
        <RecordFields cluster={cluster} topic={topic} typed={typed} onChange={setTyped} />
      ) : (
        <Properties>
          <Property label="File">
            <span className="row">
              <Button
                icon={FileUp}
                onClick={() => void window.desktop.chooseFile().then((chosen) => chosen && setFile(chosen))}
              >
                Choose…
              </Button>
              <span className={file ? 'truncate' : 'muted'}>
                {file?.name ?? 'All of it is checked before any is written.'}
              </span>
            </span>
          </Property>
          <Property label="Input format">
            <Select label="Input format" value={format} options={INPUT_FORMATS} onChange={setFormat} />
          </Property>
          <Property label="Keys">
            <EncodingSelect side="key" typed={encodings} onChange={setEncodings} />
          </Property>
          <Property label="Values">
            <EncodingSelect side="value" typed={encodings} onChange={setEncodings} />
          </Property>
          <Property label="Partitions">
            <Switch
              checked={flags.repartition}
              onChange={(repartition) => setFlags({ ...flags, repartition })}
            >
              By key, whatever the file says
            </Switch>
          </Property>
          <Property label="Timestamps">
            <Switch
              checked={flags.newTimestamps}
              onChange={(newTimestamps) => setFlags({ ...flags, newTimestamps })}
            >
              New, also for a byte-exact export
            </Switch>
          </Property>
        </Properties>
      )}
    </WriteDialog>
  );
}

export function ProduceButton(props: TopicProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={SendHorizontal} onClick={() => setOpen(true)}>
        Produce
      </Button>
      {open && <ProduceDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
