import { ClipboardPaste, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { FileButton } from './files.tsx';
import type { Importer } from './use-import.ts';

const EXAMPLE = [
  'bootstrap.servers=kafka1.example.com:9093',
  'security.protocol=SASL_SSL',
  'sasl.mechanism=SCRAM-SHA-512',
  'sasl.jaas.config=…',
].join('\n');

function PasteDialog({ importer, onClose }: { importer: Importer; onClose: () => void }) {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<Problem | null>(null);
  async function read() {
    const refusal = await importer.tryRead(text);
    if (refusal) setProblem(refusal);
    else onClose();
  }
  return (
    <Dialog
      title="Paste a config"
      description="The text of a client.properties or a kcat config. It fills in the form, and is not stored."
      submitLabel="Read config"
      canSubmit={text.trim() !== ''}
      onSubmit={read}
      onClose={onClose}
    >
      <TextArea
        className="mono"
        aria-label="Config"
        rows={10}
        wrap="off"
        placeholder={EXAMPLE}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export function ImportButtons({ importer, prominent }: { importer: Importer; prominent?: boolean }) {
  const [pasting, setPasting] = useState(false);
  return (
    <span className="row">
      <FileButton variant={prominent ? 'primary' : 'default'} icon={FolderOpen} onFile={importer.read}>
        Choose a config…
      </FileButton>
      <Button icon={ClipboardPaste} onClick={() => setPasting(true)}>
        Paste…
      </Button>
      {pasting && <PasteDialog importer={importer} onClose={() => setPasting(false)} />}
    </span>
  );
}
