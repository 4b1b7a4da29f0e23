import { useState } from 'react';
import { TABLE_PRIVILEGES } from '../../../shared/contract/changes.ts';
import type { AccessSettings } from '../../../shared/policies/grant-access.ts';
import { Switch } from '../../ui/inputs.tsx';
import { ListEntry } from '../ListEntry.tsx';
import type { ActionForm } from './action-form.ts';

const USUAL_OPERATIONS = ['READ', 'WRITE', 'DESCRIBE', 'DESCRIBE_CONFIGS'] as const;
const BLANK: Required<AccessSettings> = {
  kafka: { principals: [], operations: ['READ'], groups: [] },
  postgres: { roles: [], privileges: ['SELECT'], exceptTagged: [] },
};

function Ticks<Word extends string>(props: {
  label: string;
  offered: readonly Word[];
  value: Word[];
  onChange: (value: Word[]) => void;
}) {
  const { label, value, onChange } = props;
  // The YAML may name more than the form offers.
  const [offered] = useState([...new Set([...props.offered, ...value])]);
  return (
    <div className="row" role="group" aria-label={label}>
      {offered.map((word) => (
        <Switch
          key={word}
          checked={value.includes(word)}
          onChange={(on) => onChange(offered.filter((each) => (each === word ? on : value.includes(each))))}
        >
          {word}
        </Switch>
      ))}
    </div>
  );
}

export const AccessForm: ActionForm<AccessSettings> = ({ value: { kafka, postgres }, onChange }) => (
  <>
    <div className="policy-system stack">
      <Switch
        checked={Boolean(kafka)}
        onChange={(on) => onChange({ kafka: on ? BLANK.kafka : undefined, postgres })}
      >
        Kafka ACLs on tagged topics
      </Switch>
      {kafka && (
        <>
          <div className="field-pairs">
            <ListEntry
              label="Principals"
              placeholder="analytics, User:bi"
              hint="Put one that holds a comma in double quotes."
              value={kafka.principals}
              onChange={(principals) => onChange({ kafka: { ...kafka, principals }, postgres })}
            />
            <ListEntry
              label="Their groups"
              placeholder="analytics-*"
              hint="A consumer needs READ on its group too."
              value={kafka.groups}
              onChange={(groups) => onChange({ kafka: { ...kafka, groups }, postgres })}
            />
          </div>
          <Ticks
            label="Operations"
            offered={USUAL_OPERATIONS}
            value={kafka.operations}
            onChange={(operations) => onChange({ kafka: { ...kafka, operations }, postgres })}
          />
        </>
      )}
    </div>
    <div className="policy-system stack">
      <Switch
        checked={Boolean(postgres)}
        onChange={(on) => onChange({ kafka, postgres: on ? BLANK.postgres : undefined })}
      >
        PostgreSQL privileges on tagged tables and columns
      </Switch>
      {postgres && (
        <>
          <div className="field-pairs">
            <ListEntry
              label="Roles"
              placeholder="analyst"
              value={postgres.roles}
              onChange={(roles) => onChange({ kafka, postgres: { ...postgres, roles } })}
            />
            <ListEntry
              label="Except columns tagged"
              placeholder="PII, PCI"
              value={postgres.exceptTagged}
              onChange={(exceptTagged) => onChange({ kafka, postgres: { ...postgres, exceptTagged } })}
            />
          </div>
          <Ticks
            label="Privileges"
            offered={TABLE_PRIVILEGES}
            value={postgres.privileges}
            onChange={(privileges) => onChange({ kafka, postgres: { ...postgres, privileges } })}
          />
        </>
      )}
    </div>
  </>
);
