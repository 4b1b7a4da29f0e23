import { BellPlus } from 'lucide-react';
import { useState } from 'react';
import type { Group } from '../../shared/contract/catalog.ts';
import { formatCount, formatDuration, plural } from '../../shared/format.ts';
import { formatOffsetRate, LAG_REASONS, VERDICTS, WHY_UNCOUNTED } from '../../shared/wording/lag.ts';
import { RuleDialog } from '../alerts/RuleDialog.tsx';
import { Button } from '../ui/Button.tsx';
import { Stat, Stats } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Figure, None, Unknown } from '../ui/values.tsx';
import { GroupState, Lag, TimeLag, toneOf } from './labels.tsx';

function lagNote({ lag, lagUnknown, uncounted, offsetLag }: Group): string {
  if (lagUnknown) return LAG_REASONS[lagUnknown];
  if (uncounted) return WHY_UNCOUNTED[uncounted];
  return offsetLag === lag ? 'Unread records' : `Unread records; offset lag ${formatCount(offsetLag ?? 0)}`;
}

function CatchUp({ catchUpMs, readRate, lag }: Group) {
  if (catchUpMs !== null) return catchUpMs === 0 ? <None /> : `about ${formatDuration(catchUpMs)}`;
  return readRate === null || lag === null ? <Unknown /> : 'not at this pace';
}

export function LagSummary({ group }: { group: Group }) {
  const { cluster, name, readRate, writeRate } = group;
  const [adding, setAdding] = useState(false);
  const pace =
    readRate === null || writeRate === null
      ? 'Its pace is not known yet'
      : `Reads ${formatOffsetRate(readRate)}; ${formatOffsetRate(writeRate)} arrive`;
  return (
    <div className="stack">
      <Notice
        tone={toneOf(group)}
        title={`${VERDICTS[group.verdict]}.`}
        action={
          <Button small icon={BellPlus} onClick={() => setAdding(true)}>
            Alert on lag…
          </Button>
        }
      >
        {group.reason}
      </Notice>
      <Stats>
        <Stat label="Lag" note={lagNote(group)}>
          <Lag {...group} />
        </Stat>
        <Stat label="Time lag" note="Oldest unread record">
          <TimeLag {...group} />
        </Stat>
        <Stat label="Catches up in" note={pace}>
          <CatchUp {...group} />
        </Stat>
        <Stat
          label="State"
          note={<Figure value={group.members} format={(count) => plural(count, 'member')} />}
        >
          <GroupState state={group.state} />
        </Stat>
      </Stats>
      {adding && (
        <RuleDialog rule={{ cluster, kind: 'lag', target: name }} onClose={() => setAdding(false)} />
      )}
    </div>
  );
}
