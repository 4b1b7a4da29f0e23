import { useState } from 'react';
import type { Prices } from '../../shared/contract/reports.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { report } from '../metadata/edit.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, Input } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';

const FIELDS = [
  { key: 'storagePerGibMonth', label: 'Storage', hint: 'For a GiB kept 30 days. Each replica counts.' },
  { key: 'inPerGib', label: 'Traffic in', hint: 'For a GiB written.' },
  { key: 'outPerGib', label: 'Traffic out', hint: 'For a GiB read.' },
] as const;

export function PricesDialog({
  cluster,
  prices,
  onClose,
}: {
  cluster: string;
  prices: Prices;
  onClose: () => void;
}) {
  const [currency, setCurrency] = useState(prices.currency ?? '');
  const [typed, setTyped] = useState(() => FIELDS.map(({ key }) => String(prices[key] ?? '')));
  const [problem, setProblem] = useState<Problem>();

  async function save(): Promise<void> {
    const amounts = FIELDS.map(({ key }, at) => [key, typed[at] ? Number(typed[at]) : null] as const);
    const reply = await api.call('prices.set', {
      cluster,
      prices: { currency: currency || null, ...Object.fromEntries(amounts) },
    });
    if (!reply.ok) return setProblem(reply.problem);
    report(reply, 'Prices set');
    onClose();
  }

  return (
    <Dialog
      title="Prices"
      description="They are shared through the governance topic. An empty price is left out of the cost; 0 is free."
      submitLabel="Save prices"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="field-pairs">
        <Field label="Currency" hint="Three letters, such as EUR or USD.">
          {(control) => (
            <Input
              {...control}
              maxLength={3}
              value={currency}
              onChange={({ target }) => setCurrency(target.value.toUpperCase())}
            />
          )}
        </Field>
        {FIELDS.map(({ key, label, hint }, at) => (
          <Field key={key} label={label} hint={hint}>
            {(control) => (
              <Input
                {...control}
                type="number"
                min={0}
                step="any"
                value={typed[at]}
                onChange={({ target }) => setTyped(typed.with(at, target.value))}
              />
            )}
          </Field>
        ))}
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}
