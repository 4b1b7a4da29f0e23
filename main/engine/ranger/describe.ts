// Policies in words.
import type { RangerPolicy } from '../../../shared/contract/ranger.ts';
import type { CompiledItem, CompiledPolicy } from './policy/compiled.ts';
import type { Condition, Pattern, Schedule } from './wire.ts';

const NOUNS: Record<string, string> = {
  consumergroup: 'group',
  transactionalid: 'transactional id',
  delegationtoken: 'delegation token',
};

function describePattern([key, { values, isExcludes }]: [string, Pattern]): string {
  const noun = Object.hasOwn(NOUNS, key) ? NOUNS[key] : key;
  if (key === 'tag') return `whatever is tagged ${values.join(' or ')}`;
  if (isExcludes) return `all ${noun}s but ${values.join(', ')}`;
  if (values.includes('*')) return key === 'cluster' ? 'the cluster' : `all ${noun}s`;
  return `${noun}${values.length > 1 || /[*?]/.test(values.join()) ? 's' : ''} ${values.join(', ')}`;
}

const describeCondition = ({ type, values }: Condition) => `${type} is ${values.join(' or ')}`;

function describeItem({ users, groups, roles, written, conditions }: CompiledItem): string {
  const who = [
    ...users,
    ...groups.map((name) => (name === 'public' ? 'everyone' : `group ${name}`)),
    ...roles.map((name) => `role ${name}`),
  ];
  const when = conditions.length > 0 ? `, if ${conditions.map(describeCondition).join(' and ')}` : '';
  return `${who.join(', ')}: ${written.join(', ')}${when}`;
}

const describeSchedule = ({ startTime, endTime, timeZone, recurrences }: Schedule) =>
  [
    startTime && `from ${startTime}`,
    endTime && `until ${endTime}`,
    timeZone,
    recurrences.length > 0 && 'at recurring times',
  ]
    .filter(Boolean)
    .join(' ');

export function viewOf(policy: CompiledPolicy): RangerPolicy {
  const { source } = policy;
  const terms = (effect: RangerPolicy['terms'][number]['effect'], texts: string[]) =>
    texts.map((text) => ({ effect, text }));
  const items = (some: CompiledItem[]) => some.filter(({ written }) => written.length > 0).map(describeItem);
  return {
    ...policy.ref,
    on: policy.resources
      .flatMap((each) => Object.entries(each))
      .map(describePattern)
      .join('; '),
    terms: [
      ...terms('allow', items(policy.allows)),
      ...terms('except', items(policy.allowExceptions)),
      ...terms('deny', items(policy.denies)),
      ...terms('except', items(policy.denyExceptions)),
      ...terms('deny', source.isDenyAllElse ? ['all else'] : []),
      ...terms('when', [
        ...source.conditions.map(describeCondition),
        ...source.validitySchedules.map(describeSchedule),
      ]),
    ],
  };
}
