// Runs the policies that the config approves, for as long as the team's text is the approved one.
import { isDeepStrictEqual } from 'node:util';
import { isRefusal } from '../../../shared/contract/discovery.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { attempt, problem, type Problem } from '../../../shared/problem.ts';
import type { ConfiguredApproval, Duties } from '../../../shared/service/duties.ts';
import { sourceOf } from '../clusters/secrets/place.ts';
import { chooseKey } from '../copies/key.ts';
import { readParts } from '../discovery/parts.ts';
import { pause } from '../timing/pause.ts';
import { approvalsOf, saveApproval } from '../policies/approvals.ts';
import { revoke } from '../policies/consent.ts';
import { logOf, readLog } from '../policies/log.ts';
import { countMade } from '../policies/made.ts';
import { Roster } from '../policies/roster.ts';
import { PolicyRunner } from '../policies/runner.ts';
import { definitionOf } from '../policies/team.ts';
import { policyDetail } from '../policies/views.ts';
import { Custody } from './custody.ts';
import { holdDuty, restAfter, type Duty, type Station } from './duty.ts';
import { differences, type Posting } from './post.ts';
import { textDigest } from './policy-word.ts';
import { asRead, readStatuses, statusId, type Said, type Status } from './status.ts';

/** Policies that check quality run beside the alert rules. */
type Lane = 'checks' | 'changes';

const LOG_LINES = 30;
const REFRESH_AGAIN_MS = 3000;
/** Details hold counts that change all day. */
const NEW_DETAIL_AFTER_MS = 300_000;

const gistOf = ({ lastRun, entities, ...rest }: Said<'policy'>) => ({
  ...rest,
  hasRun: lastRun !== null,
  entities: entities.map(({ id, state }) => `${id} ${state === 'working' ? 'ok' : state}`).sort(),
});

function laneOf(name: string, text: string | undefined): Lane {
  const definition = text === undefined ? null : definitionOf(name, text);
  return definition?.ok && definition.value.do === 'check-quality' ? 'checks' : 'changes';
}

export class ServicePolicies {
  readonly #duty: Duty;
  readonly #approvals: ConfiguredApproval[];
  readonly #lane: Lane;
  readonly #custody: Custody | undefined;
  readonly #runner: PolicyRunner;
  readonly #tend: () => number;
  readonly #running = new Set<string>();

  constructor(duty: Duty, approvals: ConfiguredApproval[], lane: Lane, custody?: Custody) {
    this.#duty = duty;
    this.#approvals = approvals;
    this.#lane = lane;
    this.#custody = custody;
    this.#runner = new PolicyRunner(duty.context, duty.services, {
      covers: (name) => this.#running.has(name),
      beforeWrite: () => custody?.save(true) ?? Promise.resolve(),
    });
    this.#tend = this.#runner.keeper(duty.connection.key, duty.signal);
  }

  /** Starts and stops policies, and returns what the laptops have yet to hear. */
  round(): Posting[] {
    const { context, connection, speaker, warn } = this.#duty;
    const roster = new Roster(context.store, connection);
    const bars = new Map<ConfiguredApproval, Problem | null>();
    for (const approval of this.#approvals) {
      const { name } = approval;
      const text = roster.team.get(name)?.text;
      // The other lane reports one that is stopped, since its action is not known.
      const isHere =
        laneOf(name, text !== undefined && textDigest(text) === approval.digest ? text : undefined) ===
        this.#lane;
      const bar = this.#barTo(approval, roster);
      if (isHere) bars.set(approval, bar);
      if (this.#lane === 'changes') warn(`Policy ${name}`, isHere ? (bar ?? this.#modeBar(approval)) : null);
      if (isHere && !bar && text !== undefined) this.#start(approval, text, roster);
      else if (this.#running.delete(name)) revoke(context, roster, name, `Stopped. ${bar?.message ?? ''}`);
    }
    if (this.#approvals.length > 0) this.#tend();
    const known = readStatuses(context.store, connection.workspace, 'policy', connection.clusterId);
    const after = new Roster(context.store, connection);
    const wanted = new Map(
      [...bars].map(([approval, bar]) => [
        statusId('policy', connection.clusterId, this.#lane, approval.name),
        this.#describe(approval, bar, after, known),
      ]),
    );
    return differences(context, known, wanted, ({ time, data }, now) =>
      now
        ? isDeepStrictEqual(gistOf(data), gistOf(now)) &&
          Math.abs(Date.parse(context.now()) - Date.parse(time)) < NEW_DETAIL_AFTER_MS
        : data.group !== speaker.group,
    );
  }

  /** It releases nothing, since the next holder goes on with the same. */
  async stop(): Promise<void> {
    const { context, connection } = this.#duty;
    await this.#runner.settle();
    if (context.closing.aborted) return;
    for (const { id, name, text } of approvalsOf(context.store, connection).values()) {
      if (laneOf(name, text) !== this.#lane) continue;
      context.store.run('DELETE FROM temp.policy_made WHERE approval = @id', { id });
      context.store.run('DELETE FROM temp.policy_approvals WHERE id = @id', { id });
    }
  }

  #barTo({ name, digest, automatic }: ConfiguredApproval, roster: Roster): Problem | null {
    const text = roster.team.get(name)?.text;
    if (text === undefined)
      return problem(
        'not-found',
        `The team has no policy called ${name}.`,
        'Add it, or take it out of the config.',
      );
    if (textDigest(text) !== digest)
      return problem(
        'not-approved',
        `The text of ${name} is not the one that the config approves.`,
        `Undo the edit, or read it and paste the lines from: headwater policy approve ${name} --for-service`,
      );
    const definition = definitionOf(name, text);
    if (!definition.ok) return definition.problem;
    if (this.#lane === 'changes' && automatic && !this.#custody?.hasKey)
      return problem(
        'no-key',
        `${name} may make changes, and the config has no policyKey to sign the list of them.`,
        'Set policyKey to the place of a secret, such as one from `openssl rand -hex 32`.',
      );
    const earlier = roster.approvals.get(name);
    const before = earlier && definitionOf(name, earlier.text);
    const isOtherAction = !(before?.ok && before.value.do === definition.value.do);
    return earlier && isOtherAction && countMade(this.#duty.context.store, earlier.id) > 0
      ? problem(
          'has-leftovers',
          `${name} now has another action, and what it made under the earlier one is still there.`,
          'Give the new policy another name, or approve the earlier text with an empty scope first.',
        )
      : null;
  }

  /** It runs all the same, so that the laptops see what waits. */
  #modeBar({ name, automatic }: ConfiguredApproval): Problem | null {
    const { connection } = this.#duty;
    return automatic && connection.mode !== 'full'
      ? problem(
          'mode',
          `${name} makes no change, since ${connection.name} is in ${connection.mode} mode.`,
          "Set the connection's mode to full.",
        )
      : null;
  }

  #start({ name, entities, patterns, automatic }: ConfiguredApproval, text: string, roster: Roster): void {
    if (this.#running.has(name) && roster.runs(name)) return;
    const { context, connection } = this.#duty;
    saveApproval(context, connection, { name, text, automatic, scope: { entities, patterns } });
    this.#running.add(name);
  }

  #describe(
    approval: ConfiguredApproval,
    stopped: Problem | null,
    roster: Roster,
    known: Status<'policy'>[],
  ) {
    const { context, connection, speaker } = this.#duty;
    const { name, digest, automatic } = approval;
    const detail = stopped ? null : policyDetail(context, roster, name);
    const own = roster.approvals.get(name);
    const told = known.filter(({ data }) => data.policy === name).map(({ data }) => data);
    const lines = [...readLog(context.store, connection, name, LOG_LINES), ...told.flatMap(({ log }) => log)];
    const log = uniqueBy(lines, (line) => `${line.time} ${line.text.slice(0, 200)} ${line.entity}`);
    return asRead('policy', {
      ...speaker,
      policy: name,
      digest,
      automatic,
      stopped,
      problem: detail?.problem ?? null,
      lastRun: own?.lastRun ?? told[0]?.lastRun ?? null,
      tagged: detail?.tagged ?? 0,
      outside: detail?.outside ?? 0,
      failing: detail?.failing ?? 0,
      made: own ? countMade(context.store, own.id) : 0,
      pending: detail?.pending ?? [],
      entities: detail?.entities ?? [],
      // A line that is dated in the future would push all others out.
      log: log.filter(({ time }) => time <= context.now()).sort((a, b) => b.time.localeCompare(a.time)),
    });
  }
}

const LOST = problem(
  'ownership-lost',
  'The list of what the policies made earlier is gone, or no commit vouches for it.',
  'What they made stays, and no policy withdraws it. Look for it under Activity.',
);

/** Whether a withdrawal must wait for a person goes by the cache, and an empty or old one shows nobody who would lose. */
async function awaitRefresh({ context, services, connection, signal, warn }: Duty): Promise<void> {
  const stopped = pause(2 ** 31 - 1, signal);
  for (; !signal.aborted; await pause(REFRESH_AGAIN_MS, signal)) {
    await Promise.race([services.refresher.refresh(connection.key), stopped]);
    if (signal.aborted) return;
    const unread = readParts(context.store, connection.key, ['topics', 'groups']).find(
      (part) => part.state === 'failed' && !isRefusal(part.problem),
    );
    warn('Policies wait for a refresh', unread?.problem ?? null);
    if (!unread) return;
  }
}

async function runPolicies(duty: Duty, approvals: ConfiguredApproval[]): Promise<void> {
  const { context, serving, connection, signal, warn } = duty;
  const custody = new Custody(duty);
  const policies = new ServicePolicies(duty, approvals, 'changes', custody);
  try {
    if ((await custody.inherit()) === 'lost') {
      warn('Policies', LOST);
      for (const { name } of approvals)
        logOf(context, connection, name)({ level: 'error', text: `${LOST.message} ${LOST.remedy}` });
    }
    const { pseudonymKey } = serving.config;
    const chosen = pseudonymKey && (await attempt(() => chooseKey(context, sourceOf(pseudonymKey), true)));
    if (chosen?.ok === false) warn('Pseudonym key', chosen.problem);
    await awaitRefresh(duty);
    while (!signal.aborted) {
      const startedAtMs = performance.now();
      const postings = policies.round();
      const sent = await attempt(() => custody.save().then(() => duty.post(postings)));
      warn('Publishing policy runs', sent.ok ? null : sent.problem);
      await pause(restAfter(startedAtMs, sent.ok), signal);
    }
  } finally {
    await policies.stop();
  }
}

export async function holdPolicies(station: Station, { policies }: Duties): Promise<void> {
  if (policies.length > 0)
    await holdDuty(station, 'policies', 'Policies', (duty) => runPolicies(duty, policies));
}
