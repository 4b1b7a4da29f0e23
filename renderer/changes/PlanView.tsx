import { Ban, Undo2 } from 'lucide-react';
import type { Affected, Plan, Step } from '../../shared/contract/changes.ts';
import { formatCount } from '../../shared/format.ts';
import { Badge, Status } from '../ui/Badge.tsx';
import { Notice } from '../ui/Notice.tsx';
import './changes.css';

const MOST_SHOWN = 300;

const More = ({ of }: { of: unknown[] }) =>
  of.length > MOST_SHOWN && <li className="muted">and {formatCount(of.length - MOST_SHOWN)} more</li>;

function Line({
  what,
  after,
  beforeText,
  afterText,
  note,
  confirmed,
}: Step & { confirmed?: boolean | null }) {
  const isEdit = beforeText !== null && afterText !== null;
  const [sign, tone, verb] = isEdit
    ? ['~', 'accent', 'Change']
    : after === null
      ? ['−', 'danger', 'Remove']
      : ['+', 'ok', 'Add'];
  return (
    <li data-sign={sign} data-tone={tone}>
      <span className="grow">
        <span className="visually-hidden">{verb} </span>
        {what}
      </span>
      <span>
        {beforeText !== null && <del>{beforeText}</del>}
        {isEdit && <span className="muted"> → </span>}
        {afterText !== null && <ins>{afterText}</ins>}
      </span>
      {note && <span className="soft">· {note}</span>}
      {confirmed === false && <Badge tone="warning">not seen</Badge>}
      {confirmed === null && <Badge>not read back</Badge>}
    </li>
  );
}

export const Diff = ({ steps }: { steps: (Step & { confirmed?: boolean | null })[] }) => (
  <ul className="change-diff" aria-label="What changes" tabIndex={0}>
    {steps.slice(0, MOST_SHOWN).map((step, at) => (
      <Line key={at} {...step} />
    ))}
    <More of={steps} />
  </ul>
);

const AffectedList = ({ affected }: { affected: Affected[] }) => (
  <ul className="affected" aria-label="Who is affected" tabIndex={0}>
    {affected.slice(0, MOST_SHOWN).map(({ name, owner, how, harmed }, at) => (
      <li key={at}>
        <Status tone={harmed ? 'danger' : 'neutral'}>
          <strong>{name}</strong>
        </Status>
        <span className="grow soft">{how}</span>
        <span className="muted">{owner}</span>
      </li>
    ))}
    <More of={affected} />
  </ul>
);

export function PlanView({ plan: { steps, affected, warnings, noUndo } }: { plan: Plan }) {
  return (
    <>
      {steps.length === 0 ? (
        <Notice tone="ok" title="There is nothing to change." />
      ) : (
        <>
          <section>
            <h3>What changes</h3>
            <Diff steps={steps} />
          </section>
          <section>
            <h3>Who is affected</h3>
            {affected.length > 0 ? (
              <AffectedList affected={affected} />
            ) : (
              <p className="soft">Nobody that the catalog and the lineage know of.</p>
            )}
          </section>
        </>
      )}
      {warnings.length > 0 && (
        <Notice tone="warning" title="">
          <span className="change-warnings">
            {warnings.map((warning) => (
              <span key={warning}>{warning}</span>
            ))}
          </span>
        </Notice>
      )}
      {steps.length > 0 && (
        <p className="row soft change-undo">
          {noUndo === null ? <Undo2 /> : <Ban />}
          <span>
            {noUndo === null ? (
              'This can be undone.'
            ) : (
              <>
                <strong>This cannot be undone.</strong> {noUndo}
              </>
            )}
          </span>
        </p>
      )}
    </>
  );
}
