// Policies as people read them in a terminal.
import type {
  DryRun,
  PolicyDetail,
  PolicyEntity,
  PolicyInService,
  PolicyLogLine,
} from '../../../shared/contract/policies.ts';
import { formatAge } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { scopeDifference, textDifference, type Line } from '../../../shared/policies/difference.ts';
import {
  lastRunWords,
  needsOf,
  runnerName,
  serviceCure,
  serviceSentence,
  STATE_WORDS,
} from '../../../shared/policies/wording.ts';
import { nameInStore } from '../../../shared/store-ids.ts';
import { tableLines } from '../output.ts';
import { planLines } from './change.ts';

const signed = (lines: Line[]) => lines.map(({ sign, text }) => `  ${sign} ${text}`);

const entityLines = (entities: PolicyEntity[]): string[] =>
  entities.length === 0
    ? ['Nothing that it applies to has the tag.']
    : tableLines(entities, [
        { header: 'ENTITY', cell: ({ name, tagged }) => (tagged ? name : `${name} (untagged)`) },
        { header: 'STATE', cell: ({ state }) => STATE_WORDS[state] },
        { header: 'DETAIL', cell: ({ detail }) => detail ?? '' },
      ]);

const nameOf = (id: string) => nameInStore(id) ?? parseId(id)?.name ?? id;

function serviceLines(service: PolicyInService): string[] {
  const { live, stopped, problem, pending } = service;
  const cure = (stopped ?? problem)?.remedy ?? (pending.length > 0 && serviceCure(service));
  return [serviceSentence(service), ...(live && cure ? [cure] : [])];
}

const serviceEntityLines = (entities: PolicyInService['entities']): string[] =>
  tableLines(entities, [
    { header: 'ENTITY', cell: ({ id }) => nameOf(id) },
    { header: 'IN THE SERVICE', cell: ({ state }) => STATE_WORDS[state] },
    { header: 'DETAIL', cell: ({ detail }) => detail ?? '' },
  ]);

export const logLine = ({ level, entity, text }: PolicyLogLine): string =>
  `${{ info: '', change: 'Applied: ', error: 'Failed: ' }[level]}${entity && level !== 'change' ? `${nameOf(entity)}: ` : ''}${text}`;

export function detailLines(detail: PolicyDetail): string[] {
  const { name, cluster, sentence, approval, automatic, runners, problem, entities, conflict, service } =
    detail;
  const patterns = approval?.scope.patterns.join(', ');
  const there = service?.live ? service.entities : [];
  return [
    `${name} on ${cluster}${sentence ? `: ${sentence}` : ''}`,
    approval
      ? `Approved here ${formatAge(approval.time)}${patterns ? `, also for ${patterns}` : ''}. Changes ${automatic ? 'may apply by themselves' : 'wait for a person'}.`
      : detail.text === null
        ? 'It was removed.'
        : 'It is not approved here.',
    ...runners.map(
      (runner) =>
        `${runnerName(runner)} runs ${runner.current ? 'it' : 'an earlier text'}. Last run: ${lastRunWords(runner.lastRun)}.`,
    ),
    ...(service ? serviceLines(service) : []),
    ...(runners.length === 0 && !service ? ['It runs nowhere.'] : []),
    ...needsOf(detail).flatMap(({ reason, text }) => (reason === 'failed' && problem ? [] : text)),
    ...(problem ? [`${problem.message} ${problem.remedy}`] : []),
    ...(conflict ? ['Two edits of its text disagree. To see them: headwater conflicts'] : []),
    '',
    ...signed(textDifference(detail)),
    // Where only the service runs it, each entity would read as not running here.
    ...(approval || there.length === 0 || detail.made > 0 ? ['', ...entityLines(entities)] : []),
    ...(there.length > 0 ? ['', ...serviceEntityLines(there)] : []),
  ];
}

export const approvalLines = (detail: PolicyDetail, patterns: string[], automatic: boolean): string[] => [
  `${detail.name} on ${detail.cluster} (fingerprint ${detail.offer?.fingerprint})`,
  ...signed(textDifference(detail)),
  '',
  detail.offer?.entities.length || patterns.length
    ? 'It may touch:'
    : 'It may touch nothing yet. To cover what is tagged later, add --scope.',
  ...signed(scopeDifference(detail)),
  ...[...new Set([...patterns, ...(detail.approval?.scope.patterns ?? [])])].map((pattern) => {
    const sign = !patterns.includes(pattern)
      ? '-'
      : detail.approval?.scope.patterns.includes(pattern)
        ? ' '
        : '+';
    return `  ${sign} whatever is tagged and fits ${pattern}`;
  }),
  automatic
    ? 'Changes that can be undone and need no name typed will apply by themselves.'
    : 'Each change will wait for a person.',
];

export const dryRunLines = ({ of, plans, work, entities }: DryRun): string[] => [
  ...plans.flatMap((plan) => [...planLines(plan), '']),
  ...work.map(({ name, text }) => `${name}: ${text}`),
  ...(work.length > 0 ? [''] : []),
  ...entityLines(entities),
  '',
  [
    plans.length > 0 ? 'Nothing was changed.' : 'There is nothing to change.',
    of === 'latest' ? ' This is what it would do once approved.' : '',
  ].join(''),
];
