import { CircleCheck, Fingerprint, SearchX } from 'lucide-react';
import { useState } from 'react';
import { CERTAINTIES, type Leak } from '../../shared/contract/sensitivity.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { labelOf } from '../catalog/kinds.ts';
import { useMineFirst } from '../personal/store.ts';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Filter, Segmented } from '../ui/inputs.tsx';
import { Card, Scroll, Section, Toolbar } from '../ui/layout.tsx';
import { LeakList } from './LeakList.tsx';
import { Rulings } from './Rulings.tsx';

const GROUPS = [...CERTAINTIES, 'accepted'] as const;
type Group = (typeof GROUPS)[number];

const MEANINGS: Record<Group, string> = {
  certain: 'Every step is known, field by field.',
  permitted: 'An ACL or a grant lets them read it. No read was seen.',
  possible: 'A step on the way does not say which fields pass.',
  accepted: 'Someone gave a reason to live with these.',
};

const groupOf = ({ accepted, certainty }: Leak): Group => (accepted ? 'accepted' : certainty);

export const NothingTagged = () => (
  <EmptyState icon={Fingerprint} title="Nothing is tagged as sensitive yet">
    Scan the topics and accept a finding, or tag a field PII, PHI or PCI. Headwater then follows it
    downstream.
  </EmptyState>
);

/** The `wanted` leak comes first. */
export function LeaksTab({ cluster, wanted }: { cluster: string | undefined; wanted: string | undefined }) {
  const { data, problem } = useQuery('leaks.list', { cluster });
  const rulings = useQuery('sensitivity.rulings', { cluster }).data ?? [];
  const leaks = useMineFirst(data?.leaks);
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<Group>();
  if (!data || !leaks) return <Pending problem={problem} />;

  const words = filter.toLowerCase().split(/\s+/);
  const matching = leaks.filter(({ title, text, owner, kind, places }) => {
    const all = [title, text, owner, kind, ...places.map(({ name }) => name)].join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  });
  const groups = Object.groupBy(matching, groupOf);
  const first = leaks.find(({ id }) => id === wanted);
  const group = chosen ?? (first ? groupOf(first) : 'certain');
  const shown = (groups[group] ?? []).toSorted((a, b) => Number(b === first) - Number(a === first));
  const others = CERTAINTIES.filter((each) => each !== group && groups[each]).map(
    (each) => `${formatCount(groups[each]?.length ?? 0)} ${each}`,
  );

  const empty =
    data.datasets === 0 && leaks.length === 0 ? (
      <NothingTagged />
    ) : filter.trim() && matching.length === 0 ? (
      <EmptyState icon={SearchX} title="No leak matches" />
    ) : (
      <EmptyState icon={CircleCheck} title={`No ${group} leak`}>
        Followed {plural(data.datasets, 'sensitive dataset')}.
        {others.length > 0 && ` Still open: ${others.join(', ')}.`}
      </EmptyState>
    );
  return (
    <>
      <Toolbar>
        <Filter label="Filter the leaks" value={filter} onChange={setFilter} />
        <Segmented
          label="Certainty"
          value={group}
          onChange={setChosen}
          options={GROUPS.map((value) => ({
            value,
            label: `${labelOf(value)} ${formatCount(groups[value]?.length ?? 0)}`,
          }))}
        />
        <span className="muted truncate">{MEANINGS[group]}</span>
      </Toolbar>
      <Scroll>
        <Card>{shown.length > 0 ? <LeakList key={group} leaks={shown} wanted={wanted} /> : empty}</Card>
        <Rulings rulings={rulings} />
        <Section title="What this does not cover">
          <ul className="leak-limits soft">
            {data.limits.map((limit) => (
              <li key={limit}>{limit}</li>
            ))}
          </ul>
        </Section>
      </Scroll>
    </>
  );
}
