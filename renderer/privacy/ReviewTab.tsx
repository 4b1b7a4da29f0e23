import { CircleCheck, CircleHelp, Fingerprint, Inbox } from 'lucide-react';
import { useEffect } from 'react';
import type { PiiFinding, TopicCoverage } from '../../shared/contract/pii.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { isCovered, KIND_LABELS, PII_KINDS } from '../../shared/metadata/pii.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { Absence } from '../clusters/Absence.tsx';
import { useClusters } from '../clusters/store.ts';
import { openTab } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Loading, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Segmented, Select } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { forgetGiven, keyOf, useQueue } from './queue-store.ts';
import { Queue } from './Queue.tsx';
import { useScan } from './scan-store.ts';
import { ScanButton } from './ScanButton.tsx';

const STATES = [
  ['open', 'Open'],
  ['accepted', 'Accepted'],
  ['rejected', 'Rejected'],
] as const;

export interface Known {
  findings: PiiFinding[];
  coverage: TopicCoverage[];
}

function NothingOpen({ coverage }: Pick<Known, 'coverage'>) {
  const blind = coverage.filter(({ state }) => state !== 'scanned').length;
  return (
    <EmptyState
      icon={blind > 0 ? CircleHelp : CircleCheck}
      title="Nothing waits for review"
      action={blind > 0 && <Button onClick={() => openTab('coverage')}>See the coverage</Button>}
    >
      {blind > 0 && `Not covered in full: ${formatCount(blind)} of ${plural(coverage.length, 'topic')}. `}A
      sample may miss what is rare.
    </EmptyState>
  );
}

/** `item` is a topic or a field, as `TOPIC#` or `TOPIC#path`, whose findings are shown. */
export function ReviewTab({ findings: saved, coverage, item }: Known & { item?: string }) {
  const scope = useClusters((state) => state.scope);
  const { state, kind, text, given } = useQueue();
  const scanning = useScan(({ running }) => running !== null);
  useEffect(
    () => forgetGiven(saved.filter((each) => useQueue.getState().given.get(keyOf(each)) === each.state)),
    [saved],
  );
  useEffect(() => {
    // Another tab's item stays in the address.
    if (item && /^[\w.-]+#/.test(item)) useQueue.setState({ text: item, kind: '', state: 'open' });
  }, [item]);

  if (saved.length === 0 && scanning) return <Loading>Scanning…</Loading>;
  if (saved.length === 0 && coverage.every((each) => each.state === 'never'))
    return (
      <Absence cluster={scope} part="topics">
        <EmptyState
          icon={Fingerprint}
          title="No topic has been scanned"
          action={<ScanButton primary>Scan all topics</ScanButton>}
        >
          A scan samples each topic for mail addresses, cards, national ids, credentials and more. It keeps
          which field holds what, and never a value.
        </EmptyState>
      </Absence>
    );

  const words = text.toLowerCase().split(/\s+/);
  const matches = (each: PiiFinding) => {
    const line =
      `${each.topic}#${readablePath(each.field)} ${KIND_LABELS[each.kind]} ${each.tags.join(' ')}`.toLowerCase();
    return (!kind || each.kind === kind) && words.every((word) => line.includes(word));
  };
  const byState = Object.groupBy(saved.filter(matches), (each) => given.get(keyOf(each)) ?? each.state);
  const rows = byState[state] ?? [];
  const none =
    text || kind ? (
      <NoMatch noun={`${state} finding`} onClear={() => useQueue.setState({ text: '', kind: '' })} />
    ) : state === 'open' ? (
      <NothingOpen coverage={coverage} />
    ) : (
      <EmptyState icon={Inbox} title={`No finding has been ${state}`} />
    );
  return (
    <>
      <Toolbar>
        <Filter
          label="Filter the findings"
          placeholder="Topic, field or tag"
          value={text}
          onChange={(next) => useQueue.setState({ text: next })}
        />
        <Segmented
          label="State"
          value={state}
          onChange={(next) => useQueue.setState({ state: next })}
          options={STATES.map(([value, label]) => ({
            value,
            label: `${label} ${formatCount(byState[value]?.length ?? 0)}`,
          }))}
        />
        <Select
          label="Kind"
          value={kind}
          onChange={(next) => useQueue.setState({ kind: next })}
          options={[
            { value: '', label: 'All kinds' },
            ...PII_KINDS.map((value) => ({ value, label: KIND_LABELS[value] })),
          ]}
        />
        <span className="grow" />
        <button type="button" className="link soft" onClick={() => openTab('coverage')}>
          {formatCount(coverage.filter(isCovered).length)} of {plural(coverage.length, 'topic')} covered
        </button>
      </Toolbar>
      {rows.length > 0 ? <Queue findings={rows} /> : none}
    </>
  );
}
