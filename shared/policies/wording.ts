import type { EntityState, Policy, PolicyInService, Runner } from '../contract/policies.ts';
import { whyUnheard } from '../wording/duty.ts';
import { formatAge, formatSome, plural } from '../format.ts';

export interface Need {
  reason: 'failed' | 'pending' | 'edited' | 'outside' | 'leftovers';
  /** A few words. */
  label: string;
  text: string;
}

export const STATE_WORDS: Record<EntityState, string> = {
  ok: 'In order',
  working: 'Working',
  failed: 'Failed',
  pending: 'Change waits',
  outside: 'Outside the scope',
  idle: 'Not running',
};

/** What a policy needs of the person at this computer, the most urgent first. */
export function needsOf({ status, problem, failing, pending, outside, made }: Policy): Need[] {
  const runs = status === 'approved' || status === 'edited';
  const entities = (count: number) => plural(count, 'entity', 'entities');
  const changes = `${plural(pending.length, 'change')} ${pending.length === 1 ? 'waits' : 'wait'}`;
  const needs: (Need | false)[] = [
    runs &&
      (problem !== null || failing > 0) && {
        reason: 'failed',
        label: 'Failing',
        text: problem?.message ?? `It fails for ${entities(failing)}.`,
      },
    pending.length > 0 && { reason: 'pending', label: changes, text: `${changes}: ${formatSome(pending)}.` },
    status === 'edited' && {
      reason: 'edited',
      label: 'Edit waits',
      text: 'Its text was edited. The approved text runs until the new one is approved.',
    },
    outside > 0 && {
      reason: 'outside',
      label: `${outside} newly tagged`,
      text: `The approved scope leaves out ${entities(outside)} with the tag.`,
    },
    !runs &&
      made > 0 && {
        reason: 'leftovers',
        label: `${made} to withdraw`,
        text: `It no longer runs here, and has left ${plural(made, 'thing')} that it made.`,
      },
  ];
  return needs.filter((need) => need !== false);
}

export function statusWords(policy: Policy): string {
  const [need] = needsOf(policy);
  if (need) return need.label;
  if (policy.status === 'removed') return 'Removed';
  return policy.problem ? 'Unreadable' : policy.status === 'approved' ? 'Approved' : 'Not approved';
}

export const runnerName = ({ here, user, host }: Runner): string =>
  here ? 'This computer' : `${user} on ${host}`;

/** Null while it runs there, with nothing wrong. */
export function serviceTrouble({ live, stopped, problem, failing, pending }: PolicyInService): string | null {
  if (!live) return 'unknown';
  if (stopped) return 'stopped';
  return problem || failing > 0 ? 'failing' : pending.length > 0 ? 'change waits' : null;
}

/** A computer that approves the policy owns nothing that the service made, so it could not withdraw that. */
export const serviceCure = ({ automatic }: PolicyInService): string =>
  `Make the change by hand${automatic ? '' : ", or approve the policy as automatic in the service's config"}. A computer that approves the policy can add what is missing, but cannot take back what the service made.`;

export function serviceSentence(word: PolicyInService): string {
  const { live, stopped, problem, failing, pending, lastRun } = word;
  if (!live) return whyUnheard(word);
  if (stopped) return `The service has stopped it. ${stopped.message}`;
  return [
    `The service runs it. Last run: ${lastRunWords(lastRun)}.`,
    problem?.message ?? (failing > 0 && `It fails for ${plural(failing, 'entity', 'entities')}.`),
    pending.length > 0 && `It will not apply by itself: ${formatSome(pending)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function whereItRuns({ runners, service }: Policy): string {
  const trouble = service && serviceTrouble(service);
  const names = [
    ...(service ? [`The service${trouble ? ` (${trouble})` : ''}`] : []),
    ...runners.map(runnerName),
  ];
  return names.length > 0 ? formatSome(names, 2) : 'Nowhere';
}

export const lastRunOf = ({ runners, service }: Policy): string | null =>
  [...runners, ...(service ? [service] : [])]
    .flatMap(({ lastRun }) => lastRun ?? [])
    .sort()
    .at(-1) ?? null;

export const lastRunWords = (time: string | null): string => (time ? formatAge(time) : 'never');
