import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { QualitySettings } from '../../../shared/policies/check-quality.ts';
import { attempt, type Problem } from '../../../shared/problem.ts';
import type { Check } from '../../../shared/metadata/quality-checks.ts';
import { describeCheck } from '../../../shared/wording/quality.ts';
import { CheckFields } from '../../quality/CheckFields.tsx';
import { checkOf, draftOf } from '../../quality/draft.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Card, Section } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/Notice.tsx';
import { TextEntry } from '../../ui/TextEntry.tsx';
import type { ActionForm } from './action-form.ts';

function DefaultDialog({
  check,
  onKeep,
  onClose,
}: {
  check: Check | undefined;
  onKeep: (check: Check) => void;
  onClose: () => void;
}) {
  const [draft, setDraft] = useState(draftOf(check ?? { kind: 'schema' }));
  const [problem, setProblem] = useState<Problem>();
  async function keep(): Promise<void> {
    const reply = await attempt(() => checkOf(draft));
    if (!reply.ok) return setProblem(reply.problem);
    onKeep(reply.value);
    onClose();
  }
  return (
    <Dialog
      title="Default check"
      description="It runs on each tagged topic that has no such check of its own."
      submitLabel="Keep"
      onSubmit={keep}
      onClose={onClose}
    >
      <CheckFields draft={draft} onChange={setDraft} />
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export const QualityForm: ActionForm<QualitySettings> = ({ value, onChange }) => {
  const { checks } = value;
  /** One past the last adds a check. */
  const [editing, setEditing] = useState<number>();
  const bind = (key: 'every' | 'openAfter' | 'closeAfter') => ({
    value: value[key],
    onChange: (text: string) => onChange({ ...value, [key]: text }),
  });
  const replace = (index: number, ...by: Check[]) =>
    onChange({ ...value, checks: checks.toSpliced(index, 1, ...by) });
  const add = (
    <Button small icon={Plus} onClick={() => setEditing(checks.length)}>
      Add a default…
    </Button>
  );
  return (
    <>
      <TextEntry label="Check every" hint="From 5s to 1h, while Headwater is open." {...bind('every')} />
      <div className="field-pairs">
        <TextEntry
          label="Open an incident after"
          hint="How long a breach must last."
          {...bind('openAfter')}
        />
        <TextEntry label="Close it after" hint="How long all must be well." {...bind('closeAfter')} />
      </div>
      <Section title="Default checks" aside={add}>
        {checks.length === 0 ? (
          <p className="soft">None. Only each topic’s own checks run.</p>
        ) : (
          <Card>
            <ul className="card-list">
              {checks
                .map((check) => describeCheck(check))
                .map((text, index) => (
                  <li key={index}>
                    <span className="grow">{text}</span>
                    <IconButton
                      small
                      icon={Pencil}
                      label={`Edit: ${text}`}
                      onClick={() => setEditing(index)}
                    />
                    <IconButton
                      small
                      icon={Trash2}
                      label={`Remove: ${text}`}
                      onClick={() => replace(index)}
                    />
                  </li>
                ))}
            </ul>
          </Card>
        )}
      </Section>
      {editing !== undefined && (
        <DefaultDialog
          check={checks[editing]}
          onKeep={(check) => replace(editing, check)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
};
