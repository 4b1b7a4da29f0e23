import { HIDDEN } from '../../../../shared/contract/connect.ts';
import { formatSome } from '../../../../shared/format.ts';
import { namedId } from '../../../../shared/ids.ts';
import { fail, problem } from '../../../../shared/problem.ts';
import { chooseConnect, ConnectClient, noSuchConnector, type Config } from '../../connect/client.ts';
import { readConnect } from '../../connect/read.ts';
import { around } from '../affected.ts';
import { reversed, stepsTo, validated, when, type Planner, type Scene, type State } from '../draft.ts';

const CONNECTOR = 'The connector';
const TITLES = { pause: 'Pause', resume: 'Resume', restart: 'Restart', stop: 'Stop' };
const ACTION_TOWARDS: Record<string, 'pause' | 'resume' | 'stop'> = {
  PAUSED: 'pause',
  RUNNING: 'resume',
  STOPPED: 'stop',
};
const SECRETS_NOT_KEPT = 'It would need a secret, and Headwater keeps none of a connector.';

function open(
  scene: Scene,
  { connector, endpoint: wanted }: { connector: string; endpoint?: string | undefined },
  exists = true,
) {
  const { context, connection } = scene;
  const saved = chooseConnect(context, connection, wanted, exists ? connector : undefined);
  const connect = new ConnectClient(context, saved);
  const subject = namedId('app', connector);
  return {
    connect,
    path: `/connectors/${encodeURIComponent(connector)}`,
    ref: { connector, endpoint: saved.name },
    readConfig: async (): Promise<State> => new Map(Object.entries((await connect.config(connector)) ?? {})),
    common: {
      subject,
      affected: exists ? around(scene, subject, ['itself']) : [],
      refresh: () => readConnect(context, connection, saved, context.closing),
    },
  };
}

export const planConnectorState: Planner<'connector-state'> = async (scene, { action, ...change }) => {
  const { connect, path, ref, common } = open(scene, change);
  async function read(): Promise<State> {
    const { connector, tasks } = (await connect.status(ref.connector)) ?? noSuchConnector(ref.connector);
    return new Map([
      [CONNECTOR, connector.state],
      ...tasks.map(({ id, state }) => [`Task ${id}`, state] as const),
    ]);
  }
  const seen = await read();
  const failed = [...seen].filter(([, state]) => state === 'FAILED').map(([what]) => what);
  const state = seen.get(CONNECTOR);
  if (action === 'restart' && state !== 'RUNNING' && failed.length === 0)
    fail(
      'bad-input',
      `${ref.connector} is ${state?.toLowerCase()}, and a restart would leave it so.`,
      'Resume it.',
    );
  // Pausing and resuming leave what has failed as it is.
  const moved = [...seen.keys()].filter((what) =>
    action === 'restart'
      ? failed.length === 0 || failed.includes(what)
      : action === 'stop' || !failed.includes(what),
  );
  const after = action === 'pause' || (action === 'restart' && state === 'PAUSED') ? 'PAUSED' : 'RUNNING';
  const steps =
    action === 'restart'
      ? moved.map((what) => ({
          what,
          before: seen.get(what) ?? null,
          after,
          beforeText: seen.get(what)?.toLowerCase() ?? null,
          afterText: 'restarted',
          note: null,
        }))
      : stepsTo(
          seen,
          // A stopped connector has no tasks.
          moved.map(
            (what) => [what, action !== 'stop' ? after : what === CONNECTOR ? 'STOPPED' : null] as const,
          ),
          { show: (value) => value?.toLowerCase() ?? null },
        );
  return {
    ...common,
    read,
    seen,
    steps,
    title: `${TITLES[action]} connector ${ref.connector}`,
    setback(now) {
      const again = action === 'restart' ? moved.filter((what) => now.get(what) === 'FAILED') : [];
      return again.length > 0
        ? problem(
            'failed-again',
            `It was restarted, and ${formatSome(again).toLowerCase()} failed again.`,
            "The connector's page has the error. Correct its cause first.",
          )
        : null;
    },
    warnings: when(
      failed.length > 0 && (action === 'pause' || action === 'resume'),
      'What has failed stays so until it is restarted.',
    ),
    undo:
      action === 'restart'
        ? 'A restart leaves nothing to take back.'
        : () => ({
            kind: 'connector-state',
            ...ref,
            action: ACTION_TOWARDS[state ?? ''] ?? (action === 'resume' ? 'pause' : 'resume'),
          }),
    write: async () =>
      void (await (action === 'restart'
        ? connect.send('POST', `${path}/restart?includeTasks=true&onlyFailed=${failed.length > 0}`)
        : connect.send('PUT', `${path}/${action}`))),
  };
};

/** Checks a whole config with Connect, and gives the diff towards it. */
async function towards(scene: Scene, connect: ConnectClient, seen: State, config: Config) {
  const hiddenName = Object.keys(config).find((name) => config[name] === HIDDEN);
  if (hiddenName)
    fail(
      'bad-input',
      `The value of ${hiddenName} is the placeholder for a hidden secret.`,
      'Give the secret itself.',
    );
  const before = Object.fromEntries(seen);
  const secret = await connect.secretsIn(before, config);
  const secrets = [before, config].flatMap((each) => [...secret].flatMap((name) => each[name] || []));
  const steps = stepsTo(
    seen,
    Object.keys({ ...before, ...config }).map((name) => [name, config[name] ?? null] as const),
  );
  const { warnings } =
    steps.length > 0 ? await validated(scene, () => connect.validate(config, secrets)) : { warnings: [] };
  return { secret, secrets, steps, warnings };
}

export const planConnectorCreate: Planner<'connector-create'> = async (scene, change) => {
  const { connect, ref, readConfig, common } = open(scene, change, false);
  const seen = await readConfig();
  if (seen.size > 0)
    fail(
      'connector-exists',
      `There is already a connector named ${ref.connector}.`,
      'Choose another name, or edit that one.',
    );
  const config = { ...change.config, name: ref.connector };
  const { secrets, ...diff } = await towards(scene, connect, seen, config);
  return {
    ...common,
    ...diff,
    seen,
    read: readConfig,
    title: `Create connector ${ref.connector}`,
    warnings: [
      ...diff.warnings,
      'It starts at once. An undo deletes it, but not what it has copied by then.',
    ],
    undo: () => ({ kind: 'connector-delete', ...ref }),
    write: async () =>
      void (await connect.send('POST', '/connectors', { name: ref.connector, config }, secrets)),
  };
};

export const planConnectorConfig: Planner<'connector-config'> = async (scene, change) => {
  const { connect, path, ref, readConfig, common } = open(scene, change);
  const seen = await readConfig();
  if (seen.size === 0) noSuchConnector(ref.connector);
  if ('name' in change.config && change.config.name !== ref.connector)
    fail('bad-input', 'Connect cannot rename a connector.', 'Create another, and delete this one.');
  // A secret that comes back as it was shown stays as it is.
  const patch = Object.entries(change.config).filter(([name, value]) => value !== HIDDEN || !seen.has(name));
  const config = Object.fromEntries(
    [...new Map([...seen, ...patch])].filter((entry): entry is [string, string] => entry[1] !== null),
  );
  const { secrets, ...diff } = await towards(scene, connect, seen, config);
  const losesSecret = diff.steps.some(({ what, before }) => before !== null && diff.secret.has(what));
  return {
    ...common,
    ...diff,
    seen,
    read: readConfig,
    title: `Change the config of connector ${ref.connector}`,
    warnings: [...diff.warnings, ...when(diff.steps.length > 0, 'Connect restarts its tasks to apply this.')],
    undo: losesSecret
      ? SECRETS_NOT_KEPT
      : () => ({ kind: 'connector-config', ...ref, config: reversed(diff.steps) }),
    write: async () => void (await connect.send('PUT', `${path}/config`, config, secrets)),
  };
};

export const planConnectorDelete: Planner<'connector-delete'> = async (scene, change) => {
  const { connect, path, ref, readConfig, common } = open(scene, change);
  const seen = await readConfig();
  if (seen.size === 0) noSuchConnector(ref.connector);
  const config = Object.fromEntries(seen);
  const secret = await connect.secretsIn(config);
  return {
    ...common,
    seen,
    secret,
    read: readConfig,
    title: `Delete connector ${ref.connector}`,
    steps: stepsTo(
      seen,
      [...seen.keys()].map((name) => [name, null] as const),
    ),
    warnings: ['Its offsets stay, so a new connector of this name goes on from them.'],
    confirm: ref.connector,
    undo: secret.size > 0 ? SECRETS_NOT_KEPT : () => ({ kind: 'connector-create', ...ref, config }),
    write: async () => void (await connect.send('DELETE', path)),
  };
};
