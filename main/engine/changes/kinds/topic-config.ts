import { describeConfig } from '../../../../shared/wording/config.ts';
import type { Step } from '../../../../shared/contract/changes.ts';
import { fail } from '../../../../shared/problem.ts';
import { readOverrides, readSettings } from '../../kafka/admin/settings.ts';
import { alterTopicConfigs, existingTopic } from '../../kafka/admin/topics.ts';
import { aroundTopic } from '../affected.ts';
import { reversed, stepsTo, validated, when, type Planner, type State } from '../draft.ts';
import { guardInternal, identity } from './topics.ts';

/** Null where it is not known. */
type Values = (name: string) => string | null;

const listOf = (value: string | null) => value?.split(',').map((each) => each.trim()) ?? [];
const limitOf = (value: string | null) => (Number(value) < 0 ? Infinity : Number(value));

/** How the new settings would make Kafka drop records that the old ones keep. An unknown value may do so. */
export function lossesOf(steps: Pick<Step, 'what'>[], before: Values, after: Values): string[] {
  const changes = (name: string) => steps.some(({ what }) => what === name);
  const has = (values: Values, policy: string) => listOf(values('cleanup.policy')).includes(policy);
  const isUnknown = after('cleanup.policy') === null;
  const gains = (policy: string) =>
    changes('cleanup.policy') && !has(before, policy) && (isUnknown || has(after, policy));
  const shrinks = (name: string) =>
    changes(name) &&
    (isUnknown || has(after, 'delete')) &&
    (after(name) === null || limitOf(after(name)) < limitOf(before(name)));
  return [
    ...when(
      shrinks('retention.ms') || shrinks('retention.bytes'),
      'Kafka will soon delete the records beyond the new retention.',
    ),
    ...when(gains('delete'), 'Kafka will begin to delete old records, also the latest one of a key.'),
    ...when(
      gains('compact'),
      'Kafka will keep only the latest record of each key, and refuse records without one.',
    ),
    ...when(
      changes('remote.log.delete.on.disable') && after('remote.log.delete.on.disable') === 'true',
      'Turning tiered storage off will delete the records held there.',
    ),
  ];
}

/** Brokers give a value back in their own spelling: 0.50 as 0.5, TRUE as true, a list without its spaces. */
function isSameValue(a: string | null, b: string | null): boolean {
  if (a === null || b === null) return a === b;
  const plain = (value: string) => listOf(value).join().toLowerCase();
  return plain(a) === plain(b) || (/[.e]/i.test(a + b) && a.trim() !== '' && Number(a) === Number(b));
}

export const planTopicConfig: Planner<'topic-config'> = async (scene, { topic, configs }) => {
  async function read(): Promise<State> {
    const found = await existingTopic(scene.client(), topic);
    const overrides = [...(await readOverrides(scene.client(), topic))];
    // Whether a retention deletes anything depends on the policy.
    return new Map([
      ...identity(found),
      ...overrides.filter(([name]) => Object.hasOwn(configs, name) || name === 'cleanup.policy'),
    ]);
  }
  const seen = await read();
  const settings = new Map((await readSettings(scene.client(), topic)).map((each) => [each.name, each]));
  const unknown = Object.keys(configs).find((name) => configs[name] === null && !settings.has(name));
  if (unknown)
    fail(
      'bad-input',
      `A topic has no setting named ${unknown}.`,
      `To list them: headwater config get ${topic}`,
    );

  const inherited: Values = (name) => settings.get(name)?.inherited ?? null;
  function show(value: string | null, name: string): string {
    const fallback = inherited(name);
    return value !== null
      ? describeConfig(name, value)
      : fallback === null
        ? 'the default'
        : `the default, ${describeConfig(name, fallback)}`;
  }
  const steps = stepsTo(seen, Object.entries(configs), { show }).filter(
    ({ before, after }) => !isSameValue(before, after),
  );
  const patch = Object.fromEntries(steps.map(({ what, after }) => [what, after]));
  const before: Values = (name) => settings.get(name)?.value ?? null;
  const after: Values = (name) =>
    Object.hasOwn(patch, name) ? (patch[name] ?? inherited(name)) : before(name);
  const checked =
    steps.length > 0
      ? await validated(scene, () => alterTopicConfigs(scene.client(), topic, patch, true))
      : { warnings: [] };
  const found = await existingTopic(scene.client(), topic);
  const losses = lossesOf(steps, before, after);
  const replicas = Math.min(...found.partitions.map((each) => each.replicas.length));
  return {
    topic,
    read,
    seen,
    steps,
    title: `Change the config of ${topic}`,
    shows: (step, value) => isSameValue(step.after, value),
    affected: aroundTopic(scene, topic, losses.length > 0 ? ['readers'] : []),
    warnings: [
      ...checked.warnings,
      ...losses,
      ...(losses.length > 0
        ? [
            ...guardInternal(scene, found),
            'An undo restores the setting, but no record that has gone by then.',
          ]
        : []),
      ...when(
        patch['unclean.leader.election.enable']?.toLowerCase() === 'true',
        'A replica that is out of sync may then become leader, and the records that it lacks are lost for good.',
      ),
      ...when(
        'min.insync.replicas' in patch && Number(after('min.insync.replicas')) > replicas,
        `It has only ${replicas} of the replicas that this asks for, so writes with acks=all may fail.`,
      ),
    ],
    confirm: losses.length > 0 ? topic : undefined,
    undo: () => ({ kind: 'topic-config', topic, configs: reversed(steps) }),
    write: () => alterTopicConfigs(scene.client(), topic, patch, false),
  };
};
