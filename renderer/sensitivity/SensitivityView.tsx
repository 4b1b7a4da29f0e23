import { ArrowRight, Fingerprint } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Onward, Reader, SensitivityDetail } from '../../shared/contract/sensitivity.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { tagField } from '../../shared/metadata/fields.ts';
import { describeReader } from '../../shared/wording/sensitivity.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { edit } from '../metadata/edit.ts';
import { Tag } from '../metadata/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge, Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { askToStop } from './decisions.tsx';
import { FoldPossible } from './FoldPossible.tsx';
import { LeakList } from './LeakList.tsx';
import { Rulings } from './Rulings.tsx';
import { OnwardTree, PlaceLink, PossibleBadge, StopBadge, Trail } from './Trail.tsx';

const READER_COLUMNS: ArrayColumn<Reader>[] = [
  {
    id: 'reader',
    header: 'Reader',
    width: 'minmax(180px, 1fr)',
    cell: ({ entity }) => <PlaceLink entity={entity} />,
  },
  textColumn('owner', 'Owner', '140px'),
  {
    id: 'how',
    header: 'Evidence',
    width: 'minmax(200px, 2fr)',
    cell: (row) => <span title={describeReader(row)}>{describeReader(row)}</span>,
  },
  {
    id: 'cleared',
    header: 'Clearance',
    width: 'minmax(200px, 1fr)',
    cell: ({ cleared }) => <Status tone={cleared ? 'ok' : 'warning'}>{cleared ?? 'not cleared'}</Status>,
  },
];

function describePossibleHops(hops: Onward[]): string {
  const countPlaces = (some: Onward[]) => new Set(some.map(({ to }) => to.id)).size;
  const uncleared = countPlaces(hops.filter(({ leaks }) => leaks));
  const places = plural(countPlaces(hops), 'possible place');
  return uncleared > 0 ? `${places}, ${formatCount(uncleared)} not cleared` : places;
}

function HeldRow({ held }: { held: SensitivityDetail['held'][number] }) {
  const { tag, entity, path, certain, own, trail, onward, cut, sensitive } = held;
  const isInherited = own.length === 0;
  const wouldMask = sensitive && path !== '' && entity.id.startsWith('kafka://');
  const change = /^(confidential|restricted)$/.test(tag)
    ? { field: 'sensitivity', value: tag }
    : { field: tagField(tag), value: true };
  const name = readablePath(path) || 'The dataset as a whole';
  return (
    <li aria-label={`${tag} in ${name}`}>
      <div className="grow">
        <div className="row wrap">
          <strong className={path ? 'mono' : undefined}>{name}</strong>
          <Tag tag={tag} />
          {!isInherited ? (
            <span className="muted">{own.join(', ')}</span>
          ) : certain ? (
            <Badge tone="accent">inherited</Badge>
          ) : (
            <PossibleBadge />
          )}
          {isInherited && wouldMask && (
            <span className="muted">Not masked in Messages until it is tagged here.</span>
          )}
        </div>
        <div className="held-ways">
          {trail.length > 0 && (
            <>
              <span className="muted">Comes from</span>
              <Trail hops={trail} label="Comes from" />
            </>
          )}
          <span className="muted">Goes to</span>
          {onward.length > 0 ? (
            <FoldPossible rows={onward} isPossible={(hop) => !hop.certain} describe={describePossibleHops}>
              {(hops) => <OnwardTree hops={hops} label="Goes to" />}
            </FoldPossible>
          ) : (
            <span className="muted">Nowhere that the lineage shows</span>
          )}
          {cut && (
            <span className="muted held-further">It goes further. Open one of these to follow it on.</span>
          )}
        </div>
      </div>
      {isInherited && (
        <>
          <TaskButton small task={() => edit([entity], change)}>
            Tag it here
          </TaskButton>
          <Button small variant="ghost" onClick={() => askToStop(entity, tag)}>
            It stops here…
          </Button>
        </>
      )}
    </li>
  );
}

export function SensitivityView({ entity: { cluster, id } }: { entity: Entity }) {
  const { data, problem } = useQuery('sensitivity.get', { cluster, entity: id });
  if (!data) return <Pending problem={problem} />;
  const { held, stopped, readers, rulings, readersUnknown } = data;
  const leaks = data.leaks.filter(({ certainty }) => certainty !== 'permitted');
  // Where all that it holds is a guess, the guesses are the finding.
  const holdsForCertain = held.some(({ certain }) => certain);
  if (held.length + stopped.length + rulings.length === 0)
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={Fingerprint} title="No sensitive data is known here">
          Nothing here has a sensitive tag, and none arrives through the lineage. Data that nobody has tagged
          is not followed.
        </EmptyState>
      </NoEdits>
    );
  return (
    <Scroll>
      {held.length > 0 && (
        <Section title="What it holds">
          <FoldPossible
            rows={held}
            isPossible={({ certain }) => holdsForCertain && !certain}
            describe={({ length }) => plural(length, 'possible tag')}
          >
            {(shown) => (
              <Card>
                <ul className="card-list leak-list">
                  {shown.map((each) => (
                    <HeldRow key={`${each.tag} ${each.path}`} held={each} />
                  ))}
                </ul>
              </Card>
            )}
          </FoldPossible>
        </Section>
      )}
      {stopped.length > 0 && (
        <Section title="What stops before it gets here">
          <Card>
            <ul className="card-list">
              {stopped.map(({ from, to, via, tag, stop, reason }, at) => (
                <li key={at}>
                  <span className="grow row wrap">
                    <PlaceLink entity={from} />
                    <Tag tag={tag} />
                    <StopBadge stop={stop} />
                    {via && <span className="muted">by {via.name}</span>}
                    {to.kind === 'field' && (
                      <>
                        <ArrowRight className="muted" />
                        <PlaceLink entity={to} />
                      </>
                    )}
                    {reason && <span className="soft">{reason}</span>}
                  </span>
                </li>
              ))}
            </ul>
          </Card>
        </Section>
      )}
      {leaks.length > 0 && (
        <Section title="Leaks">
          <FoldPossible
            rows={leaks}
            isPossible={({ certainty }) => certainty === 'possible'}
            describe={({ length }) => plural(length, 'possible leak')}
          >
            {(shown) => (
              <Card>
                <LeakList leaks={shown} withTrails={false} />
              </Card>
            )}
          </FoldPossible>
        </Section>
      )}
      {held.some(({ sensitive }) => sensitive) && (
        <Section title="Readers">
          {readers.length > 0 && (
            <Card>
              <ArrayTable label="Readers" columns={READER_COLUMNS} rows={readers} maxRows={12} />
            </Card>
          )}
          {(readersUnknown ?? readers.length === 0) && (
            <p className="muted">
              {readersUnknown ?? 'No reader was seen, and no grant lets anyone read it.'}
            </p>
          )}
        </Section>
      )}
      <Rulings rulings={rulings} />
    </Scroll>
  );
}
