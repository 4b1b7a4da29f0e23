// Publishes the incidents of the service's rules, and takes the open ones over from the last holder.
import { POLICY_TARGET } from '../../../shared/wording/alert.ts';
import type { AlertRule, Incident } from '../../../shared/contract/alerts.ts';
import { ownIncidents } from '../alerts/incidents.ts';
import { listRules } from '../alerts/rules.ts';
import { readParts } from '../discovery/parts.ts';
import { endingOf, openingOf, readAlertEvents, type Alert } from './alert-events.ts';
import type { Duty } from './duty.ts';
import { differences, type Posting } from './post.ts';
import { asRead, readStatuses, shortDigest, statusId, type Said, type Status } from './status.ts';

type Identity = Pick<Said<'incident'>, 'incident' | 'rule' | 'openedAt'>;

/** A detail holds figures that change at each refresh. */
const NEW_DETAIL_AFTER_MS = 300_000;
/** A policy makes its rule when its work starts. */
const AWAIT_POLICY_MS = 120_000;

const ruleKey = ({ kind, target, threshold }: AlertRule) => `${kind} ${target} ${threshold ?? ''}`.trim();

export class IncidentPublisher {
  readonly #duty: Duty;
  /** By the id of the local row, which loses its rule when that is removed. */
  readonly #identities = new Map<number, Identity>();
  readonly #startedAtMs = performance.now();

  constructor(duty: Duty) {
    this.#duty = duty;
  }

  /** So that a failover opens and notifies nothing twice. Returns those that are yet to find their rule. */
  adopt(): Set<string> {
    const { context, connection } = this.#duty;
    const rules = new Map(listRules(context, connection).map((rule) => [ruleKey(rule), rule.id]));
    const own = new Set([...this.#identities.values()].map(({ incident }) => incident));
    const waiting = new Set<string>();
    for (const { id, data } of this.#known()) {
      if (own.has(data.incident) || this.#told(data.incident).ended) continue;
      const rule = rules.get(data.rule);
      const mayCome =
        data.rule.startsWith(`quality ${POLICY_TARGET}`) &&
        performance.now() - this.#startedAtMs < AWAIT_POLICY_MS;
      // In an empty cache, its topic would pass for gone.
      const isBlind =
        data.kind === 'quality' && !readParts(context.store, connection.key, ['topics'])[0]?.syncedAt;
      if (rule === undefined ? mayCome : isBlind) waiting.add(id);
      else if (rule !== undefined) this.#takeOver(rule, data);
    }
    return waiting;
  }

  async publish(): Promise<void> {
    const { context, connection, speaker } = this.#duty;
    const waiting = this.adopt();
    const rules = new Map(listRules(context, connection).map((rule) => [rule.id, ruleKey(rule)]));
    const incidents = ownIncidents(context, connection, 'all');
    const events: Posting[] = [];
    const wanted = new Map<string, Said<'incident'>>();
    const handled = new Set<string>();
    for (const row of incidents.toReversed()) {
      const identity = this.#identify(row, rules);
      if (!identity) continue;
      const state = row.state === 'closed' ? 'firing' : row.state;
      const said = asRead('incident', { ...row, ...identity, ...speaker, state });
      const [alert, told] = [this.#alertOf(said), this.#told(said.incident)];
      handled.add(said.incident);
      if (!told.opened) events.push(openingOf(context, alert));
      if (row.closedAt === null) wanted.set(statusId('incident', connection.clusterId, said.incident), said);
      else if (!told.ended) events.push(endingOf(context, alert, row.closedAt, row.ending));
    }
    const known = this.#known();
    for (const { id, data } of known)
      if (!handled.has(data.incident) && !waiting.has(id) && !this.#told(data.incident).ended)
        events.push(endingOf(context, this.#alertOf(data), context.now(), 'rule-changed'));
    const keep = ({ id, time, data }: Status<'incident'>, now: Said<'incident'> | undefined) =>
      now
        ? now.instance === data.instance &&
          now.state === data.state &&
          Math.abs(Date.parse(context.now()) - Date.parse(time)) < NEW_DETAIL_AFTER_MS
        : waiting.has(id);
    const { gone = [], standing = [] } = Object.groupBy(
      differences(context, known, wanted, keep),
      ({ value }) => (value === null ? 'gone' : 'standing'),
    );
    // In this order, a crash in between leaves the next holder what it needs to send the rest.
    await this.#duty.post([...standing, ...events, ...gone]);
    for (const { id } of incidents.filter(({ closedAt }) => closedAt !== null)) {
      context.store.run('DELETE FROM alert_incidents WHERE id = @id', { id });
      this.#identities.delete(id);
    }
  }

  #takeOver(rule: number, said: Said<'incident'>): void {
    const { context, connection } = this.#duty;
    const { incident, name, entity, title, detail, since, openedAt } = said;
    const live = context.store.get<{ id: number }>(
      'SELECT id FROM alert_incidents WHERE rule = @rule AND name = @name AND closed_at IS NULL',
      { rule, name },
    );
    if (live && this.#identities.has(live.id)) return;
    const id = context.store.count(
      `INSERT INTO alert_incidents (connection, rule, kind, name, entity, title, detail, since, opened_at, unknown_why)
       SELECT @key, id, kind, @name, @entity, @title, @detail, @since, @openedAt, 'It has not been checked since the handover.'
       FROM alert_rules WHERE id = @rule
       ON CONFLICT (rule, name) WHERE closed_at IS NULL DO UPDATE SET since = @since, opened_at = @openedAt RETURNING id`,
      { key: connection.key, rule, name, entity, title, detail, since, openedAt },
    );
    this.#identities.set(id, { incident, rule: said.rule, openedAt });
  }

  #identify({ id, rule: ruleId, name }: Incident, rules: Map<number, string>): Identity | undefined {
    const { context, connection } = this.#duty;
    const rule = rules.get(ruleId ?? -1);
    if (!this.#identities.has(id) && rule !== undefined) {
      const openedAt = context.now();
      this.#identities.set(id, {
        incident: shortDigest(connection.clusterId, rule, name, openedAt),
        rule,
        openedAt,
      });
    }
    return this.#identities.get(id);
  }

  #known(): Status<'incident'>[] {
    const { context, connection } = this.#duty;
    return readStatuses(context.store, connection.workspace, 'incident', connection.clusterId);
  }

  #told(incident: string): { opened: boolean; ended: boolean } {
    const { context, connection } = this.#duty;
    const ids = readAlertEvents(context.store, connection.workspace, incident).map(({ id }) => id);
    return {
      opened: ids.includes(`alert-${incident}-opened`),
      ended: ids.includes(`alert-${incident}-resolved`),
    };
  }

  #alertOf({ incident, rule, kind, name, entity, title, detail, since }: Said<'incident'>): Alert {
    const { clusterId, name: cluster } = this.#duty.connection;
    return {
      incident,
      clusterId,
      cluster,
      rule,
      kind,
      name,
      entity,
      title,
      detail,
      since,
      closedAt: null,
      ending: null,
    };
  }
}
