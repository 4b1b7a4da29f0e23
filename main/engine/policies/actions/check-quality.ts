import { setTimeout as sleep } from 'node:timers/promises';
import { parseSpan, POLICY_TARGET } from '../../../../shared/wording/alert.ts';
import type { CheckStatus } from '../../../../shared/contract/quality.ts';
import { formatSome } from '../../../../shared/format.ts';
import type { QualitySettings } from '../../../../shared/policies/check-quality.ts';
import { describeSpan } from '../../../../shared/wording/quality.ts';
import { addRule, editRule, listRules, removeRule } from '../../alerts/rules.ts';
import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
import { loadDefinitions, loadOwnChecks, withDefaults } from '../../quality/definitions.ts';
import { compilePattern } from '../../quality/field-rules.ts';
import { forgetResults } from '../../quality/results.ts';
import { checkQualityRules, runChecks } from '../../quality/run.ts';
import { mostPressing, summarise } from '../../quality/status.ts';
import type { PolicyAction, PolicyScene, Standing } from '../action.ts';

const NO_CHECK = 'It has no check. Add one on its Quality tab, or give the policy a default.';

const ruleOf = (context: Context, connection: Connection, policy: string) =>
  listRules(context, connection).find(
    ({ kind, target }) => kind === 'quality' && target === POLICY_TARGET + policy,
  );

/** Gives the topics their default checks, and the policy its alert rule. A rule that was turned off stays off. */
function adopt({ context, connection, policy, settings, targets }: PolicyScene<QualitySettings>): void {
  const { store } = context;
  const delays = { forMs: parseSpan(settings.openAfter), clearMs: parseSpan(settings.closeAfter) };
  store.transaction(() => {
    for (const { id } of targets)
      store.run('INSERT OR REPLACE INTO quality_policies VALUES (@key, @id, @policy, @every, @checks)', {
        key: connection.key,
        id,
        policy: policy.name,
        every: settings.every,
        checks: JSON.stringify(settings.checks),
      });
    const rule = ruleOf(context, connection, policy.name);
    if (!rule)
      addRule(context, connection, { kind: 'quality', target: POLICY_TARGET + policy.name, ...delays });
    else if (rule.forMs !== delays.forMs || rule.clearMs !== delays.clearMs)
      editRule(context, { id: rule.id, ...delays });
  });
}

function standingOf(entity: string, checks: CheckStatus[]): Standing {
  if (checks.length === 0) return { entity, state: 'failed', detail: NO_CHECK };
  const { state } = mostPressing(checks);
  const lead = state === 'ok' ? '' : state === 'breach' ? 'Breach. ' : 'Cannot tell. ';
  return { entity, state: state === 'ok' ? 'ok' : 'failed', detail: lead + summarise(checks) };
}

export const qualityAction: PolicyAction<QualitySettings> = {
  async plan({ context, connection, policy, settings, targets }) {
    for (const check of settings.checks) if (check.kind === 'pattern') await compilePattern(check.pattern);
    const own = loadOwnChecks(context.store, connection);
    const work = targets.map(({ id }) => {
      const names = withDefaults(own.get(id) ?? [], policy.name, settings.checks).map(({ name }) => name);
      const text = `Run ${formatSome(names, 6)} every ${describeSpan(settings.every)}, and alert on a breach.`;
      return { entity: id, text: names.length > 0 ? text : NO_CHECK };
    });
    return { work };
  },

  async work(scene, { signal, once, report }) {
    const { context, services, connection, settings, targets } = scene;
    const topics = targets.map(({ id, name }) => ({ connection, id, name }));
    const everyMs = parseSpan(settings.every);
    for (;;) {
      const startedAtMs = performance.now();
      adopt(scene);
      for await (const { topic, checks } of runChecks(context, services.courier, topics, signal))
        report(standingOf(topic.id, checks));
      if (once) return;
      // A round that outlasts its interval still leaves the brokers a pause.
      await sleep(Math.max(everyMs / 5, everyMs - (performance.now() - startedAtMs)), undefined, { signal });
    }
  },

  release({ context, connection, policy }, entity) {
    const { store } = context;
    const here = { key: connection.key, policy, entity };
    const names = () =>
      (loadDefinitions(store, connection, entity).get(entity) ?? []).map(({ name }) => name);
    const before = names();
    store.run(
      'DELETE FROM quality_policies WHERE connection = @key AND policy = @policy AND subject = @entity',
      here,
    );
    const left = names();
    forgetResults(
      context,
      connection,
      entity,
      before.filter((name) => !left.includes(name)),
    );
    const rule = ruleOf(context, connection, policy);
    const isIdle =
      store.count(
        'SELECT count(*) FROM quality_policies WHERE connection = @key AND policy = @policy',
        here,
      ) === 0;
    if (rule && isIdle) removeRule(context, rule.id);
    checkQualityRules(context, connection);
  },
};
