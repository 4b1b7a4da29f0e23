import type { PolicyInService as Word } from '../../shared/contract/policies.ts';
import { whyUnheard } from '../../shared/wording/duty.ts';
import { formatSome, plural } from '../../shared/format.ts';
import { serviceCure } from '../../shared/policies/wording.ts';
import { StateLabel, TargetLink } from '../policies/labels.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';

export function PolicyInService({ cluster, word }: { cluster: string; word: Word }) {
  const { live, instance, heardAt, stopped, problem, pending, entities, made } = word;
  const cause = stopped ?? problem;
  const asOf = live && heardAt && (
    <span className="muted">
      The word of {instance}, heard <Age time={heardAt} />
    </span>
  );
  return (
    <Section title="In the service" aside={asOf}>
      <div className="stack">
        {!live && (
          <Notice tone="warning" title="Whether it runs is unknown.">
            {whyUnheard(word)}
          </Notice>
        )}
        {live && cause && (
          <Notice
            tone={stopped ? 'warning' : 'danger'}
            title={`${stopped ? 'It is stopped. ' : ''}${cause.message}`}
          >
            {cause.remedy}
          </Notice>
        )}
        {live && pending.length > 0 && (
          <Notice tone="warning" title={`It will not apply by itself: ${formatSome(pending)}.`}>
            {serviceCure(word)}
          </Notice>
        )}
        {live && entities.length > 0 && (
          <Card>
            <ul className="card-list policy-entities" aria-label="Entities in the service">
              {entities.map(({ id, state, detail }) => (
                <li key={id}>
                  <span className="row">
                    <TargetLink cluster={cluster} id={id} />
                  </span>
                  <StateLabel state={state} />
                  <span className="soft">{detail}</span>
                </li>
              ))}
            </ul>
          </Card>
        )}
        {live && !cause && entities.length === 0 && (
          <p className="soft">Nothing that it applies to has the tag.</p>
        )}
        {live && word.tagged > entities.length && (
          <p className="muted">These are the most pressing of {plural(word.tagged, 'entity', 'entities')}.</p>
        )}
        {made > 0 && <p className="muted">It has made {plural(made, 'thing')} that it would take back.</p>}
      </div>
    </Section>
  );
}
