import { useEffect, useState } from 'react';
import { RULE_KINDS, type NameRule, type RuleInfo, type RuleKind } from '../../shared/contract/glossary.ts';
import { formatCount } from '../../shared/format.ts';
import { describePreview, RULE_KIND_PLURALS, splitList } from '../../shared/wording/glossary.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { labelOf } from '../catalog/kinds.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { useSaving } from './saving.ts';

const MAX_MATCHES_SHOWN = 100;
const TYPING_PAUSE_MS = 150;
const EXAMPLES: Record<RuleKind, string> = {
  topic: 'payments.*',
  group: 'billing-*',
  field: '*email*, *phone*',
  table: 'billing.*',
  column: '*email*, iban',
  index: 'orders-*',
};

function Preview({ cluster, name, rule }: { cluster: string; name: string; rule: NameRule }) {
  const typed = JSON.stringify(rule);
  const [settled, setSettled] = useState(rule);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(JSON.parse(typed) as NameRule), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const input = settled.pattern.trim() ? { cluster, name, rule: settled, limit: MAX_MATCHES_SHOWN } : null;
  const { data, problem, answered } = useQuery('rules.preview', input, { keepPrevious: true });
  const summary =
    data && answered ? describePreview(answered.rule.kind, data) : 'What the pattern matches appears here.';
  return (
    <section className="rule-preview" aria-label="Matches" tabIndex={0}>
      <p role="status" data-failed={problem ? '' : undefined}>
        {problem ? `${problem.message} ${problem.remedy}` : summary}
      </p>
      <ul>
        {data?.matches.map(({ id, name, note, outcome }) => (
          <li key={id}>
            <span className="truncate" title={name}>
              {name}
            </span>
            {note && <small data-outcome={outcome}>{note}</small>}
          </li>
        ))}
        {data && data.total > data.matches.length && (
          <li className="muted">and {formatCount(data.total - data.matches.length)} more</li>
        )}
      </ul>
    </section>
  );
}

export function RuleDialog({
  cluster,
  saved,
  onClose,
}: {
  cluster: string;
  saved: RuleInfo | undefined;
  onClose: () => void;
}) {
  const [values, bind] = useForm({
    name: saved?.name ?? '',
    kind: saved?.rule?.kind ?? 'topic',
    pattern: saved?.rule?.pattern ?? '',
    within: saved?.rule?.within ?? '',
    owner: saved?.rule?.owner ?? '',
    tags: saved?.rule?.tags.join(', ') ?? '',
    priority: String(saved?.rule?.priority ?? 0),
  });
  const { problem, save } = useSaving(cluster, onClose);
  const { kind, pattern, owner } = values;
  const isPart = kind === 'field' || kind === 'column';
  const [name, tags, priority] = [
    values.name.trim(),
    splitList(values.tags),
    Math.trunc(Number(values.priority)) || 0,
  ];
  const rule: NameRule = { kind, pattern, within: isPart ? values.within : null, owner, tags, priority };
  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : 'New rule'}
      description="It also applies to what appears later. What a person sets outranks it."
      submitLabel="Save"
      canSubmit={name !== '' && pattern.trim() !== '' && (owner.trim() !== '' || tags.length > 0)}
      onSubmit={() =>
        save(`Saved the rule ${name}`, api.call('rules.save', { cluster, name, rule, create: !saved }))
      }
      onClose={onClose}
    >
      <div className="rule-editor">
        <div className="stack">
          {!saved && <TextEntry label="Name" placeholder="payments-topics" {...bind('name')} />}
          <SelectEntry
            label="Applies to"
            options={RULE_KINDS.map((value) => ({ value, label: labelOf(RULE_KIND_PLURALS[value]) }))}
            {...bind('kind')}
          />
          <TextEntry
            label="Pattern"
            className="mono"
            placeholder={EXAMPLES[kind]}
            hint="Use * and ?, commas for several, or a /regular expression/."
            {...bind('pattern')}
          />
          {isPart && (
            <TextEntry
              label={kind === 'field' ? 'In topics or indexes' : 'In tables'}
              className="mono"
              placeholder="*"
              {...bind('within')}
            />
          )}
          <div className="field-pairs">
            <TextEntry label="Owner" {...bind('owner')} />
            <TextEntry
              label="Priority"
              type="number"
              step={1}
              title="Of rules that name an owner, the highest counts."
              {...bind('priority')}
            />
          </div>
          <TextEntry label="Tags" hint="Separated by commas." {...bind('tags')} />
        </div>
        <Preview cluster={cluster} name={name} rule={rule} />
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}
