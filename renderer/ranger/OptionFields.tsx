import type { RangerOptions } from '../../shared/contract/ranger.ts';
import { Switch } from '../ui/inputs.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';

/** Undefined for none, which leaves the choice to the default. */
export function patternsOf(typed: string[] | undefined): string[] | undefined {
  const patterns = typed?.flatMap((each) => each.trim() || []);
  return patterns?.length ? patterns : undefined;
}

export const tidyOptions = (options: RangerOptions): RangerOptions => ({
  ...options,
  service: options.service?.trim() || undefined,
  teams: patternsOf(options.teams),
});

export const OptionFields = ({
  options,
  onChange,
}: {
  options: RangerOptions;
  onChange: (options: RangerOptions) => void;
}) => (
  <>
    <div className="field-pairs">
      <TextEntry
        label="Kafka service"
        placeholder="Needless with one"
        value={options.service ?? ''}
        onChange={(service) => onChange({ ...options, service })}
      />
      <TextEntry
        label="Groups that become teams"
        placeholder="Those with a team’s name"
        value={options.teams?.join(',') ?? ''}
        onChange={(typed) => onChange({ ...options, teams: typed.split(',') })}
      />
    </div>
    <Switch checked={options.decides} onChange={(decides) => onChange({ ...options, decides })}>
      Its policies guard this cluster
    </Switch>
    <Switch
      checked={options.groupsFrom === 'ranger'}
      onChange={(isSame) => onChange({ ...options, groupsFrom: isSame ? 'ranger' : 'brokers' })}
    >
      The brokers give each user the same groups as Ranger does
    </Switch>
  </>
);
