import type { ReactNode } from 'react';
import { ATLAS_THING_LABELS, describeAtlasReport } from '../../shared/wording/atlas.ts';
import type { AtlasChange, AtlasReport } from '../../shared/contract/atlas.ts';
import { parseId } from '../../shared/ids.ts';
import { Tag } from '../metadata/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { textColumn } from '../ui/columns.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Omissions } from './Omissions.tsx';

type Row = AtlasChange & { name: string; kind: string };

const TONES = { add: 'ok', update: 'warning', remove: 'danger' } as const;
const nameOf = (id: string) => parseId(id)?.name ?? id;

const COLUMNS: ArrayColumn<Row>[] = [
  textColumn('name', 'Entity', 'minmax(220px, 1.4fr)'),
  {
    id: 'action',
    header: 'Change',
    width: '96px',
    sortBy: ({ action }) => action,
    cell: ({ action }) => <Badge tone={TONES[action]}>{action}</Badge>,
  },
  textColumn('kind', 'What', '120px'),
  {
    ...textColumn('detail', 'Detail', 'minmax(220px, 2fr)'),
    cell: ({ thing, detail }) =>
      thing === 'tag' ? (
        <Tag tag={detail} />
      ) : (
        <span className="truncate" title={detail}>
          {detail}
        </span>
      ),
  },
];

export function Outcome({ report, action }: { report: AtlasReport; action: ReactNode }) {
  const { dryRun, changes, omitted, refused, unshared } = report;
  const [title, ...rest] = describeAtlasReport(report);
  const rows = changes.map((each) => ({
    ...each,
    name: nameOf(each.entity),
    kind: ATLAS_THING_LABELS[each.thing],
  }));
  const refusals = [...Map.groupBy(refused, ({ problem }) => `${problem.message} ${problem.remedy}`)];
  return (
    <>
      <Notice
        tone={dryRun && changes.length > 0 ? 'accent' : refused.length > 0 ? 'warning' : 'ok'}
        title={title}
        action={action}
      >
        {rest.join(' ')}
      </Notice>
      {unshared && (
        <ProblemNotice
          tone="warning"
          problem={{ ...unshared, message: `The team does not have it yet. ${unshared.message}` }}
        />
      )}
      {rows.length > 0 && (
        <Card>
          <ArrayTable label="Changes" columns={COLUMNS} rows={rows} maxRows={12} />
        </Card>
      )}
      {omitted.length + refusals.length > 0 && (
        <Section title="Left out">
          <Card>
            <div className="card-body">
              <Omissions
                omitted={[
                  ...refusals.map(([reason, all]) => ({
                    reason,
                    count: all.length,
                    names: all.map(({ entity }) => nameOf(entity)),
                  })),
                  ...omitted,
                ]}
              />
            </div>
          </Card>
        </Section>
      )}
    </>
  );
}
