import { useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { WhereInput } from '../sql/WhereInput.tsx';
import type { Change } from './settings.ts';
import type { Source } from './use-record.ts';

interface WhereFieldProps {
  source: Source;
  where: string;
  problem: Problem | null;
  onChange: Change;
}

/** Applied on Enter, since half a condition is a mistake, or at once when it is emptied. */
export function WhereField({ source: { cluster, topic }, where, problem, onChange }: WhereFieldProps) {
  const [draft, setDraft] = useState({ of: where, text: where });
  if (draft.of !== where) setDraft({ of: where, text: where });
  const pending = draft.text.trim() !== where.trim();
  return (
    <span className="where-field">
      <WhereInput
        cluster={cluster}
        topic={topic}
        value={draft.text}
        problem={problem?.place && !pending ? problem : null}
        onChange={(text) => {
          setDraft({ of: where, text });
          if (text === '' && where !== '') onChange({ where: '' });
        }}
        onSubmit={(text) => onChange({ where: text })}
      />
      {pending && <kbd title="Press Enter to apply it">Enter</kbd>}
    </span>
  );
}
