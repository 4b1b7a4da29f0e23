import type { Destination } from '../contract/destinations.ts';
import type { Instance, InstanceDuty } from '../contract/duties.ts';
import type { ServiceWord } from '../contract/service-word.ts';
import { formatAge } from '../format.ts';

export const INSTANCE_STATES: Record<Instance['state'], string> = {
  running: 'Running',
  silent: 'Silent',
  stopped: 'Stopped',
};

export const serviceName = (instance: string): string => `the service (${instance})`;

/** Why its word no longer counts. */
export const whyUnheard = ({ instance, heardAt }: ServiceWord, nowMs = Date.now()): string =>
  `The service no longer reports on this${heardAt ? `: ${instance} was last heard from ${formatAge(heardAt, nowMs)}` : ''}.`;

export const heldBy = ({ duties }: Instance): InstanceDuty[] =>
  duties.filter(({ partitions }) => partitions.length > 0);

const partitionWords = (partitions: number[]): string =>
  `${partitions.length === 1 ? 'partition' : 'partitions'} ${partitions.join(', ')}`;

export const dutyWords = ({ label, shared, partitions }: InstanceDuty): string =>
  shared ? `${label} (${partitionWords(partitions)})` : label;

export interface DutyRoll {
  group: string;
  label: string;
  holders: { instance: string; duty: InstanceDuty }[];
  /** Running instances that would take it over. */
  standingBy: number;
  state: 'running' | 'failing' | 'unheld';
}

/** Who does each duty now. Those of a silent instance count only while none runs: the config may have changed. */
export function dutyRoll(
  instances: Instance[],
  destinations: Pick<Destination, 'group' | 'state'>[] = [],
): DutyRoll[] {
  const running = instances.filter(({ state }) => state === 'running');
  const known = running.length > 0 ? running : instances.filter(({ state }) => state === 'silent');
  const parts = known.flatMap(({ name, duties }) => duties.map((duty) => ({ instance: name, duty })));
  return [...Map.groupBy(parts, ({ duty }) => duty.group)]
    .map(([group, all]): DutyRoll => {
      const members = running.length > 0 ? all : [];
      const holders = members.filter(({ duty }) => duty.partitions.length > 0);
      const isFailing =
        (holders.length > 0 &&
          destinations.some((each) => each.group === group && each.state === 'failing')) ||
        (holders.length > 0 ? holders : members).some(({ duty }) => duty.failing);
      return {
        group,
        label: all[0]?.duty.label ?? group,
        holders,
        standingBy: members.filter(({ duty }) => duty.partitions.length === 0 && !duty.failing).length,
        state: isFailing ? 'failing' : holders.length > 0 ? 'running' : 'unheld',
      };
    })
    .sort((a, b) => a.label.localeCompare(b.label));
}

export const ROLL_STATES: Record<DutyRoll['state'], string> = {
  running: 'Running',
  failing: 'Failing',
  unheld: 'Not held',
};

export const holderWords = ({ holders }: DutyRoll): string =>
  holders
    .map(({ instance, duty }) =>
      duty.shared ? `${instance} (${partitionWords(duty.partitions)})` : instance,
    )
    .join(' · ');
