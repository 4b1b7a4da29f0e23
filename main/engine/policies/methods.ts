import type { DryRun, policyMethods, policyStreams } from '../../../shared/contract/policies.ts';
import { plural } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import { POLICY_TEXT_FIELD } from '../../../shared/metadata/fields.ts';
import { readPolicies, readPolicy } from '../../../shared/policies/read-yaml.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { isReached, subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import { entityVia } from '../catalog/entities.ts';
import { PlanDesk } from '../changes/desk.ts';
import { decodeText, readUserInput } from '../clusters/user-files.ts';
import { serviceLog } from '../duties/policy-word.ts';
import { publisher } from '../governance/publisher.ts';
import { approve, revoke, revokeRemoved } from './consent.ts';
import { logOf, readLog } from './log.ts';
import { abandonMade } from './made.ts';
import { noSuchPolicy, Roster, type Mandate } from './roster.ts';
import { PolicyRunner } from './runner.ts';
import { entitiesOf } from './states.ts';
import { survey } from './survey.ts';
import { entityName } from './targets.ts';
import { listPolicies, policyDetail } from './views.ts';

export const policyCapability: Capability<typeof policyMethods, typeof policyStreams> = (
  context,
  services,
) => {
  const { store, connections, closing } = context;
  const runner = new PolicyRunner(context, services);
  const desk = PlanDesk.of(context, services);
  const { apply } = publisher(context, services.courier);
  const rosterOf = (cluster: string | undefined) => new Roster(store, subjectOf(context, cluster));
  const detail = (cluster: string | undefined, name: string) =>
    policyDetail(context, rosterOf(cluster), name);
  /** The connections through which the team has yet to hear where a policy runs. */
  const untold = new Set<number>();

  function tellTeam({ connection }: Roster): void {
    untold.add(connection.key);
    void attempt(() => desk.publish(connection));
  }

  function save(cluster: string | undefined, file: string, over: string | null | undefined, wait: boolean) {
    const written = readPolicies(file);
    const { connection, team } = rosterOf(cluster);
    const edits = written.flatMap(({ definition: { name, description }, text }) => {
      if (over !== undefined && (team.get(name)?.text ?? null) !== over)
        fail(
          over === null ? 'exists' : 'changed-since',
          over === null
            ? `There is a policy called ${name} already.`
            : `Someone has changed ${name} meanwhile.`,
          over === null ? 'Choose another name.' : 'Copy your text, and open the policy again.',
        );
      const entity = entityVia([connection], namedId('policy', name));
      const values = { exists: true, description: description || null, [POLICY_TEXT_FIELD]: text };
      return Object.entries(values).map(([field, value]) => ({ entity, field, value }));
    });
    return apply([...new Set(edits.map(({ entity }) => entity))], edits, wait);
  }

  async function dryRun(roster: Roster, mandate: Mandate): Promise<DryRun> {
    const { of, connection, name } = mandate;
    const log = logOf(context, connection, name);
    const { scene, wanted, work, states } = await survey(context, services, {
      roster,
      mandate,
      log,
      signal: closing,
    });
    const applicable = of !== 'latest';
    return {
      cluster: connection.name,
      name,
      of,
      applicable,
      plans: await Promise.all(
        wanted.map(async ({ plan, planned }) => (applicable ? desk.keep(planned) : plan)),
      ),
      work: work.map((each) => ({ ...each, name: entityName(each.entity) })),
      entities: entitiesOf(
        mandate,
        scene.made,
        wanted,
        new Map(states.map(({ entity, ...standing }) => [entity, standing])),
      ),
    };
  }

  async function end(roster: Roster, name: string): Promise<void> {
    const approval = roster.approvals.get(name);
    if (!approval?.active) return;
    await runner.stop(approval);
    revoke(context, roster, name);
    tellTeam(roster);
  }

  return {
    // The service runs them as a duty.
    keeper: context.serving ? undefined : ({ key }, signal) => runner.keeper(key, signal),

    afterSync({ key }) {
      const connection = connections.byKey(key);
      if (connection && isReached(connection)) revokeRemoved(context, new Roster(store, connection));
      return Promise.resolve();
    },

    /** A command ends at once, with no background to tell the team for it. */
    beforeClose() {
      const senders = connections.list().filter(({ key }) => untold.has(key));
      const ending = [runner.stopAll() ?? [], senders.map((each) => desk.publish(each))].flat();
      return ending.length > 0 ? Promise.allSettled(ending) : undefined;
    },

    methods: {
      'policies.list': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => listPolicies(context, each)),
      'policies.get': ({ cluster, name }) => detail(cluster, name),
      'policies.save': ({ cluster, text, over, wait }) => save(cluster, text, over, wait),
      async 'policies.saveFile'({ cluster, file }) {
        const path = services.tickets.toRead(file);
        const bytes = await readUserInput(path, 'policy file');
        return save(cluster, decodeText(bytes), undefined, true);
      },
      async 'policies.remove'({ cluster, name, wait }) {
        const roster = rosterOf(cluster);
        if (!roster.team.has(name) && !roster.approvals.has(name)) noSuchPolicy(name);
        await end(roster, name);
        const entity = entityVia([roster.connection], namedId('policy', name));
        return apply([entity], [{ entity, field: 'exists', value: false }], wait);
      },
      'policies.plan'({ cluster, name, of }) {
        const roster = rosterOf(cluster);
        return dryRun(roster, roster.mandate(name, of ?? roster.usualBasis(name)));
      },
      'policies.try'({ cluster, text }) {
        const roster = rosterOf(cluster);
        return dryRun(roster, roster.offer(readPolicy(text).definition.name, text));
      },
      'policies.approve'({ cluster, name, ...terms }) {
        const roster = rosterOf(cluster);
        approve(context, roster, name, terms);
        tellTeam(roster);
        return detail(cluster, name);
      },
      async 'policies.revoke'({ cluster, name }) {
        await end(rosterOf(cluster), name);
        return detail(cluster, name);
      },
      'policies.abandon'({ cluster, name }) {
        const roster = rosterOf(cluster);
        const { approval } = roster.mandate(name, 'withdraw');
        const left = approval ? abandonMade(store, approval.id) : 0;
        if (left > 0)
          logOf(
            context,
            roster.connection,
            name,
          )({ text: `Left ${plural(left, 'thing')} in place for good.` });
        return null;
      },
      'policies.log': ({ cluster, name, limit }) =>
        connections
          .select(cluster)
          .filter(isReached)
          .flatMap((each) => [...readLog(store, each, name, limit), ...serviceLog(store, each, name)])
          .sort((a, b) => b.time.localeCompare(a.time))
          .slice(0, limit),
    },
    streams: {
      'policies.run'({ cluster, name }, signal) {
        untold.add(connections.choose(cluster).key);
        return runner.once(cluster, name, signal);
      },
    },
  };
};
