import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount, formatSome, plural } from '../../../../shared/format.ts';
import { parseId } from '../../../../shared/ids.ts';
import {
  isNamedAsCopy,
  targetOf,
  TREATED,
  type PseudonymiseSettings,
} from '../../../../shared/policies/pseudonymise.ts';
import { attempt, fail } from '../../../../shared/problem.ts';
import { assertTreatsSomething, Copier, pathsToTreat, type CopyOrder } from '../../copies/copier.ts';
import { loadKey, savedKey } from '../../copies/key.ts';
import { endLineage, stateLineage } from '../../copies/lineage.ts';
import type { Progress } from '../../copies/progress.ts';
import { absentFrom, assertNoneOverlooked, unknownPaths } from '../../copies/review.ts';
import { treatmentIn } from '../../copies/treatments.ts';
import { readOverrides } from '../../kafka/admin/settings.ts';
import { describeTopic, existingTopic } from '../../kafka/admin/topics.ts';
import { maskedPaths } from '../../masking/plan.ts';
import { listFindings } from '../../pii/findings.ts';
import { isInternal } from '../../produce/internal.ts';
import {
  failed,
  inWords,
  type Intent,
  type PolicyAction,
  type PolicyScene,
  type Proposal,
  type Shift,
  type Standing,
  type Target,
} from '../action.ts';

type Scene = PolicyScene<PseudonymiseSettings>;

/** So that the copy forgets a record when its source does, and takes every record that its source took. */
const INHERITED =
  /^(cleanup\.policy|retention\.(ms|bytes)|delete\.retention\.ms|max\.compaction\.lag\.ms|segment\.ms|max\.message\.bytes|min\.insync\.replicas)$/;
/** A copy fills batches of its own size, so it takes no lower limit than Kafka's default. */
const LEAST_MESSAGE_BYTES = 1024 * 1024;
const POLL_MS = 2000;
const RETRY_MS = 15_000;
/** Two laptops that took the copy from each other at once would do little else. */
const GIVE_WAY_MS = 300_000;

const orderOf = ({ settings }: Scene, { name }: Target): CopyOrder => ({
  ...settings,
  source: name,
  target: targetOf(settings, name),
});

async function changesFor(scene: Scene, { source, target }: CopyOrder): Promise<Proposal['change'][]> {
  const client = scene.context.connections.client(scene.connection);
  const [{ partitions }, copy] = [await existingTopic(client, source), await describeTopic(client, target)];
  if (copy)
    return copy.partitions.length < partitions.length
      ? [{ kind: 'topic-partitions', topic: target, partitions: partitions.length }]
      : [];
  const configs = Object.fromEntries(
    [...(await readOverrides(client, source))].filter(
      ([name, value]) =>
        INHERITED.test(name) && (name !== 'max.message.bytes' || Number(value) > LEAST_MESSAGE_BYTES),
    ),
  );
  return [
    {
      kind: 'topic-create',
      topic: target,
      partitions: partitions.length,
      replicationFactor: partitions[0]?.replicas.length,
      configs,
    },
  ];
}

function assertMayCopy(scene: Scene, { source, target }: CopyOrder): void {
  if (isNamedAsCopy(scene.settings, source))
    fail('bad-input', `${source} is named like a copy, so it is not copied again.`, 'Take the tag off it.');
  if (isInternal(scene.context, source) || isInternal(scene.context, target))
    fail(
      'protected-topic',
      `${source} or ${target} is named like an internal topic.`,
      'Take the tag off it, or choose another name for the copy.',
    );
  const rival = scene
    .peers()
    .find(({ settings, targets }) => targets.some(({ name }) => targetOf(settings, name) === target));
  if (rival)
    fail(
      'bad-input',
      `The policy ${rival.name} also writes to ${target}.`,
      'Give one of them another target.',
    );
}

async function plan(scene: Scene): Promise<Intent> {
  const { context, connection } = scene;
  const intent: Required<Intent> = { proposals: [], work: [], states: [] };
  const key = await attempt(() => loadKey(context));
  for (const target of scene.targets) {
    const [entity, order] = [target.id, orderOf(scene, target)];
    const paths = pathsToTreat(context, connection, order);
    const changes = await attempt(() => {
      assertMayCopy(scene, order);
      assertNoneOverlooked(context, connection, target, paths);
      assertTreatsSomething(paths, order.source);
      return changesFor(scene, order);
    });
    if (!changes.ok) {
      intent.states.push(failed(entity, inWords(changes.problem)));
      continue;
    }
    if (!key.ok) intent.states.push(failed(entity, inWords(key.problem)));
    intent.proposals.push(...changes.value.map((change) => ({ change, entities: [entity] })));
    const treatments = paths.map((path) => `${path} ${TREATED[treatmentIn(order, path)]}`);
    const unknown = unknownPaths(context, connection, order.source, paths);
    const doubt =
      unknown.length > 0 ? ` No schema or sample of it has ${formatSome(unknown)}: check the spelling.` : '';
    intent.work.push({
      entity,
      text: `Copy it to ${order.target} as JSON, with ${treatments.join(', ')}. Every other field arrives as it is.${doubt}`,
    });
  }
  return intent;
}

function describe(
  { target }: CopyOrder,
  { copied, behind, skipped, lastSkip, missed, treated, found }: Progress,
  paths: string[],
): string {
  const late = paths.filter((path) => treated && !treated.includes(path));
  const absent = copied > 0 ? absentFrom(found, treated ?? []) : [];
  return [
    `${plural(copied, 'record')} copied to ${target} from here; ${behind ? `${plural(behind, 'offset')} to go` : 'up to date'}.`,
    lastSkip &&
      `${formatCount(skipped)} left out, the last at offset ${lastSkip.offset} of partition ${lastSkip.partition}: ${lastSkip.why}`,
    missed > 0 &&
      `At least ${plural(missed, 'offset')} of the source were deleted or damaged before they were copied.`,
    absent.length > 0 && `None of them had ${formatSome(absent)}: check the spelling.`,
    late.length > 0 &&
      `Earlier records may have ${late.join(', ')} in the clear. Delete ${target} to make it afresh.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Returns a round, which gives the pause before the next. */
function keeperOf(scene: Scene, target: Target, { signal, report }: Shift): () => Promise<number> {
  const { context, connection, policy } = scene;
  const [entity, order, copier] = [target.id, orderOf(scene, target), new Copier(context)];
  let stated = '';
  function tell(progress: Progress, state: Standing['state']): void {
    const paths = pathsToTreat(context, connection, order);
    const treated = progress.treated?.filter((path) => paths.includes(path));
    if (treated && stated !== JSON.stringify(treated)) {
      stateLineage(context, connection, policy.name, order, treated);
      stated = JSON.stringify(treated);
    }
    report({ entity, state, detail: describe(order, progress, paths) });
  }
  return async () => {
    // A live copy is always a few records behind, which is not worth a line in the log.
    const reply = await attempt(() =>
      copier.catchUp(connection, order, signal, (progress) => progress.behind && tell(progress, 'working')),
    );
    if (signal.aborted) return 0;
    if (reply.ok) tell(reply.value, 'ok');
    else report(failed(entity, inWords(reply.problem)));
    return reply.ok ? POLL_MS : reply.problem.code === 'fenced' ? GIVE_WAY_MS : RETRY_MS;
  };
}

export const pseudonymiseAction: PolicyAction<PseudonymiseSettings> = {
  plan,
  restsOn: ({ context, connection, targets }) => [
    savedKey(context),
    targets.map(({ name }) => [
      maskedPaths(context, connection, name),
      listFindings(context.store, connection, name).map(({ id, state }) => id + state),
    ]),
  ],
  workWrites: true,
  async work(scene, shift) {
    // In turn, so that many copies take one scanner's thread.
    const keepers = scene.targets.map((target) => ({ round: keeperOf(scene, target, shift), dueMs: 0 }));
    do {
      for (const keeper of keepers) {
        if (shift.signal.aborted || keeper.dueMs > performance.now()) continue;
        const pauseMs = await keeper.round();
        keeper.dueMs = performance.now() + pauseMs;
      }
    } while (!shift.once && (await sleep(POLL_MS, true, { signal: shift.signal }).catch(() => false)));
  },
  release: ({ context, connection, policy }, entity) =>
    endLineage(context, connection, policy, parseId(entity)?.name ?? entity),
};
