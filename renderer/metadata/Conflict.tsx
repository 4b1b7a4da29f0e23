import { GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Change, FieldState } from '../../shared/contract/governance.ts';
import { authorOf } from '../../shared/ids.ts';
import { Button } from '../ui/Button.tsx';
import { onFirstClick } from '../ui/first-click.ts';
import { Age } from '../ui/values.tsx';
import { edit } from './edit.ts';
import './metadata.css';
import { fieldLabel, offerOf } from './wording.ts';

interface ConflictProps {
  entity: Entity;
  state: FieldState;
  /** Names the entity, where the page does not. */
  subject?: ReactNode;
}

/** Edits that were made without sight of each other. Keeping one supersedes them all. */
export function Conflict({ entity, state: { field, live }, subject }: ConflictProps) {
  const seen = live.map(({ id }) => id);
  return (
    <div className="conflict" role="group" aria-label={`Conflict on ${fieldLabel(field)} of ${entity.name}`}>
      <header className="row">
        <GitMerge />
        <strong className="truncate">{fieldLabel(field)}: edits disagree</strong>
        <span className="grow" />
        {subject}
      </header>
      {live
        .filter(({ redacted }) => !redacted)
        .map((decision, index) => (
          <div key={decision.id} className="row">
            <div className="grow">
              <div className="conflict-offer">{offerOf(decision)}</div>
              <div className="muted truncate">
                {authorOf(decision)}, <Age time={decision.time} />
                {index === 0 && ' · shown for now'}
              </div>
            </div>
            <Button
              small
              aria-label={`Keep ${offerOf(decision)}`}
              onClick={onFirstClick(() =>
                edit([entity], { field, value: decision.value as Change['value'], seen }),
              )}
            >
              Keep
            </Button>
          </div>
        ))}
    </div>
  );
}
