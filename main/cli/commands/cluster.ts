import type { Command } from 'commander';
import {
  describeSecurity,
  SLOT_LABELS,
  TEST_STEPS,
  type Cluster,
  type Suggestion,
  type TestStep,
} from '../../../shared/contract/clusters.ts';
import { adoptionEffects } from '../../../shared/wording/adoption.ts';
import { editsLeftBehind } from '../../../shared/wording/edit-warnings.ts';
import { plural, shellWord } from '../../../shared/format.ts';
import { fail, problem, type Problem } from '../../../shared/problem.ts';
import { sourcesOf } from '../../../shared/connections/secret-slots.ts';
import { secretNotKept } from '../secret-not-kept.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { addConnectionOptions, changesFrom, type ConnectionOptions } from './cluster-options.ts';

const STEP_WIDTH = Math.max(...Object.values(TEST_STEPS).map((label) => label.length));

async function chosen({ call, cluster }: Session, name = cluster): Promise<Cluster> {
  return call('clusters.get', { cluster: name });
}

/** Warns of what is saved but unsafe, or will be gone when this command ends. */
function warnOf({ out }: Session, { name, security, missingSecrets }: Cluster): void {
  const warn = (warning: Problem) => out.problem(warning, 'warning');
  if (security.tls && security.tls.verify !== 'full') {
    const unchecked = security.tls.verify === 'none' ? 'certificate' : 'host name';
    warn(
      problem(
        'tls-unchecked',
        `The broker's ${unchecked} is not checked.`,
        `To check it: headwater cluster edit ${shellWord(name)} --tls-verify full`,
      ),
    );
  }
  if (security.registryTls && security.registryTls.verify !== 'full') {
    warn(
      problem(
        'tls-unchecked',
        "The registry's certificate is not checked in full.",
        `To check it: headwater cluster edit ${shellWord(name)} --registry-tls-verify full`,
      ),
    );
  }
  for (const [slot, { from }] of sourcesOf(security)) {
    if (from !== 'memory' || missingSecrets.includes(slot)) continue;
    warn(
      secretNotKept(
        SLOT_LABELS[slot],
        `Keep it in a config file: headwater cluster edit ${shellWord(name)} --config FILE`,
      ),
    );
  }
}

async function add(session: Session, name: string, options: ConnectionOptions): Promise<void> {
  const { call, engine, out } = session;
  const { bootstrap, ...settings } = await changesFrom(session, options);
  if (!bootstrap) {
    fail(
      'usage',
      options.config ? `${options.config} has no bootstrap.servers.` : 'No broker address was given.',
      options.config ? 'Add --bootstrap HOST:PORT.' : 'Give --bootstrap HOST:PORT or --config FILE.',
    );
  }
  const added = await call('clusters.add', { ...settings, name, bootstrap });
  warnOf(session, added);
  out.progress(`Reading ${added.name}…`);
  const synced = await engine.call('sync.run', { cluster: added.name });
  out.progress(null);
  const status = synced.ok ? synced.value[0] : undefined;
  const failure = synced.ok ? status?.problem : synced.problem;
  const { brokers, topics, groups } = status?.counts ?? {};
  const counts = Object.entries({ broker: brokers, topic: topics, group: groups }).flatMap(([noun, count]) =>
    count == null ? [] : [plural(count, noun)],
  );
  out.result(await chosen(session, added.name), [
    `Added ${added.name}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`,
  ]);
  const registryFailure = status?.parts.find(({ part }) => part === 'schemas')?.problem;
  if (registryFailure) out.problem(registryFailure, 'warning');
  if (!failure) return;
  out.problem(failure, 'warning');
  out.note(
    `The connection is saved. To see which step fails: headwater cluster test ${shellWord(added.name)}`,
  );
}

function stepLines({ step, state, summary, findings }: TestStep): string[] {
  const width = Math.max(0, ...findings.map(({ label }) => label.length));
  const line = (state: string, text: string) =>
    `${state === 'failed' ? 'FAILED ' : state.padEnd(7)}  ${text}`;
  return [
    line(state, `${TEST_STEPS[step].padEnd(STEP_WIDTH)}  ${summary}`),
    ...findings.flatMap(({ state, label, detail, remedy }) => [
      line(state === 'ok' ? '' : state, `  ${label.padEnd(width)}  ${detail}`),
      ...(remedy ? [line('', `  ${''.padEnd(width)}  ${remedy}`)] : []),
    ]),
  ];
}

function suggestionText(name: string, suggestion: Suggestion): string {
  const edit = `headwater cluster edit ${shellWord(name)}`;
  if (suggestion.kind === 'host-key')
    return `If it is right: ${edit} --ssh-host-key ${suggestion.fingerprint}`;
  const flags = suggestion.entries.map(
    ({ advertised, reachable }) => `--map ${shellWord(`${advertised}=${reachable}`)}`,
  );
  return `${suggestion.answers ? 'This works from here' : 'If they are up, forward a port to each, then'}: ${edit} ${flags.join(' ')}`;
}

async function test(session: Session, given?: string): Promise<number> {
  const { engine, out } = session;
  const { name } = await chosen(session, given);
  for await (const step of engine.stream('clusters.test', { cluster: name }, new AbortController().signal)) {
    out.progress(step.state === 'running' ? `${TEST_STEPS[step.step]}…` : null);
    if (step.state !== 'running') out.result(step, stepLines(step));
    if (step.problem) {
      out.problem(step.problem);
      if (step.suggestion) out.note(suggestionText(name, step.suggestion));
      return Exit.FAILED;
    }
  }
  return Exit.DONE;
}

async function edit(
  session: Session,
  name: string | undefined,
  options: ConnectionOptions & { name?: string },
): Promise<void> {
  // Commander gives each lone --no- flag a value, also when it is not used.
  const { registryLogin, registryTls, tunnel, ...others } = options;
  if (Object.keys(others).length === 0 && registryLogin && registryTls && tunnel)
    fail('usage', 'Nothing to change was given.', 'Add --help to see the options.');
  const saved = await chosen(session, name);
  const changes = { ...(await changesFrom(session, options, saved)), name: options.name };
  const [before] = await session.call('governance.status', { cluster: saved.name });
  const updated = await session.call('clusters.update', { cluster: saved.name, changes });
  warnOf(session, updated);
  const left = before && editsLeftBehind(before, saved, updated);
  if (left) session.out.problem(left, 'warning');
  session.out.result(updated, [`Saved ${updated.name}.`]);
}

async function remove(session: Session, name: string | undefined): Promise<void> {
  const { call, confirm, out } = session;
  const { name: cluster } = await chosen(session, name);
  const kept = ({ unpublishedEdits }: { unpublishedEdits: number }) =>
    unpublishedEdits === 0
      ? ''
      : ` Kept for when it is added again: ${plural(unpublishedEdits, 'unpublished edit')}.`;
  await confirm(
    `Remove ${cluster} from this computer?${kept(await call('clusters.unpublished', { cluster }))}`,
  );
  const left = await call('clusters.remove', { cluster });
  out.result({ removed: cluster, ...left }, [`Removed ${cluster}.${kept(left)}`]);
}

async function adopt(session: Session, name: string | undefined): Promise<void> {
  const { call, confirm, out } = session;
  const { name: cluster, clusterId: before } = await chosen(session, name);
  const found = await call('clusters.replacement', { cluster });
  for (const effect of adoptionEffects(found)) out.note(effect);
  await confirm(`Use the cluster ${found.clusterId} as ${cluster}, in place of ${before}?`);
  const adopted = await call('clusters.adopt', { cluster, clusterId: found.clusterId });
  out.progress(`Reading ${cluster}…`);
  const [status] = await call('sync.run', { cluster });
  out.progress(null);
  out.result(adopted, [`${cluster} now means the cluster ${found.clusterId}.`]);
  if (status?.problem) out.problem(status.problem, 'warning');
}

async function list({ call, out }: Session): Promise<void> {
  out.list(
    await call('clusters.list', {}),
    [
      { header: 'NAME', cell: ({ name }) => name },
      { header: 'ENVIRONMENT', cell: ({ environment }) => environment ?? '-' },
      { header: 'MODE', cell: ({ mode, recording }) => (recording ? 'recording' : mode) },
      { header: 'BOOTSTRAP', cell: ({ bootstrap }) => bootstrap.join(',') },
      {
        header: 'SECURITY',
        cell: ({ security, missingSecrets }) =>
          describeSecurity(security) +
          missingSecrets.map((slot) => ` (${SLOT_LABELS[slot]} missing)`).join(''),
      },
      { header: 'CLUSTER ID', cell: ({ clusterId }) => clusterId ?? 'not reached yet' },
    ],
    'No cluster is connected yet. Add one: headwater cluster add NAME --bootstrap HOST:PORT',
  );
}

export function addClusterCommands(program: Command): void {
  const cluster = program
    .command('cluster')
    .description('add, list, test, edit and remove connections')
    .addHelpText('after', examples('cluster add prod --config client.properties', 'cluster test prod'));

  addConnectionOptions(cluster.command('add <name>'))
    .description('save a connection and read the cluster for the first time')
    .addHelpText(
      'after',
      examples(
        'cluster add local --bootstrap localhost:9092',
        'cluster add prod --config client.properties --mode read-only --environment production',
        'cluster add staging --bootstrap kafka1:9093 --ca ca.pem --sasl SCRAM-SHA-512 --username ana --password-env KAFKA_PASSWORD',
        'cluster add aws --preset msk --bootstrap b-1.shop.abc123.c2.kafka.eu-west-1.amazonaws.com --aws-profile prod --ssh ec2-user@bastion',
      ),
    )
    .action(withSession(add));

  cluster
    .command('list')
    .description('list the connections')
    .addHelpText('after', examples('cluster list', '--json cluster list'))
    .action(withSession(list));

  cluster
    .command('test [name]')
    .description('check a connection step by step, from the name lookup to its rights')
    .addHelpText('after', examples('cluster test prod'))
    .action(withSession(test));

  addConnectionOptions(cluster.command('edit [name]').option('--name <name>', 'a new name'))
    .optionsGroup('To turn a setting off:')
    .option('--no-sasl', 'do not log in')
    .option('--no-tls', 'connect in plaintext')
    .option('--no-tunnel', 'use no SSH server or SOCKS proxy')
    .option('--no-map', 'dial each broker at its advertised address')
    .option('--no-registry', 'use no schema registry')
    .option('--no-registry-login', 'send the registry no password or token')
    .option('--no-registry-tls', "forget the registry's CA and client certificate")
    .option('--no-governance-cluster', 'keep the governance topic on this cluster')
    .description('change a connection; what is not given stays as it is')
    .addHelpText(
      'after',
      examples('cluster edit prod --mode read-only --color red', 'cluster edit prod --config new.properties'),
    )
    .action(withSession(edit));

  cluster
    .command('adopt [name]')
    .description('use the cluster that has replaced the old one at the same address')
    .addHelpText('after', examples('cluster adopt staging'))
    .action(withSession(adopt));

  cluster
    .command('remove [name]')
    .description('forget a connection, its cache and its secrets; the cluster is not touched')
    .addHelpText('after', examples('cluster remove staging --yes'))
    .action(withSession(remove));
}
