import { CircleCheck, Fingerprint } from 'lucide-react';
import { useState } from 'react';
import { CERTAINTIES, groupOfLeak, LeakGroup } from '../../shared/contract/sensitivity.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { labelOf } from '../catalog/kinds.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { useMineFirst } from '../personal/store.ts';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Segmented } from '../ui/inputs.tsx';
import { Card, Scroll, Section, Toolbar } from '../ui/layout.tsx';
import { LeakList } from './LeakList.tsx';
import { Rulings } from './Rulings.tsx';

const MOST_IN_A_GROUP = 300;

const MEANINGS: Record<LeakGroup, string> = {
  certain: 'Every step is known, field by field.',
  permitted: 'An ACL or a grant lets them read it, and no more is known.',
  possible: 'A step on the way does not say which fields pass.',
  accepted: 'Someone gave a reason to live with these.',
};

export const NothingTagged = ({ cluster }: { cluster: string | undefined }) => (
  <NoEdits cluster={cluster}>
    <EmptyState icon={Fingerprint} title="Nothing is tagged as sensitive yet">
      Scan the topics and accept a finding, or tag a field PII, PHI or PCI. Headwater then follows it
      downstream.
    </EmptyState>
  </NoEdits>
);

/** The `wanted` leak comes first. */
export function LeaksTab({ cluster, wanted }: { cluster: string | undefined; wanted: string | undefined }) {
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<LeakGroup>();
  const { data, problem } = useQuery(
    'leaks.list',
    { cluster, query: filter, limit: MOST_IN_A_GROUP },
    { keepPrevious: true },
  );
  const rulings = useQuery('sensitivity.rulings', { cluster }).data ?? [];
  const leaks = useMineFirst(data?.leaks);
  if (!data || !leaks) return <Pending problem={problem} />;

  const { counts } = data;
  const group = chosen ?? 'certain';
  const shown = leaks
    .filter((leak) => groupOfLeak(leak) === group)
    .sort((a, b) => Number(b.id === wanted) - Number(a.id === wanted));
  const others = CERTAINTIES.filter((each) => counts[each] > 0).map(
    (each) => `${formatCount(counts[each])} ${each}`,
  );

  const empty =
    data.datasets === 0 && leaks.length === 0 ? (
      <NothingTagged cluster={cluster} />
    ) : filter.trim() && leaks.length === 0 ? (
      <NoMatch noun="leak" onClear={() => setFilter('')} />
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
          options={LeakGroup.options.map((value) => ({
            value,
            // With nothing to follow, nothing was counted.
            label:
              data.datasets === 0 && counts[value] === 0
                ? labelOf(value)
                : `${labelOf(value)} ${formatCount(counts[value])}`,
          }))}
        />
        <span className="muted truncate">{MEANINGS[group]}</span>
      </Toolbar>
      <Scroll>
        <Card>{shown.length > 0 ? <LeakList key={group} leaks={shown} wanted={wanted} /> : empty}</Card>
        {counts[group] > shown.length && (
          <p className="muted">
            The gravest {shown.length} of {formatCount(counts[group])}. Filter to see the others.
          </p>
        )}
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
