// The shop's background process. `--shop-of` names the sandbox's folder.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { LOOPBACK } from '../../kafka/ports.ts';
import { until } from '../../kafka/until.ts';
import { messageOf } from '../../setup/boot/error.js';
import { runningPid } from '../processes.ts';
import { readProgress, requireSettings, writeProgress, type Phase } from '../settings.ts';
import { applications } from '../shop/applications.ts';
import { registerCodecs } from './codecs.ts';
import { simulate } from './history.ts';
import { connectAdministrator } from './operations.ts';
import { RunningApp } from './running-app.ts';
import type { ShopRecord } from './shop-record.ts';

const HISTORY_MS = 3 * 3_600_000;
/** A shorter break is left as a gap, which makes a restart quick. */
const LEAST_GAP_TO_FILL_MS = 10 * 60_000;
const LEAVE_TIMEOUT_MS = 6000;
const HEARTBEAT_MS = 60_000;

const { 'shop-of': dir = '' } = parseArgs({ options: { 'shop-of': { type: 'string' } } }).values;
const settings = requireSettings(dir);
let activeAtMs = readProgress(dir)?.activeAtMs ?? 0;
const report = (phase: Phase) => writeProgress(dir, { pid: process.pid, phase, activeAtMs });

const logged = new Set<string>();
function onFailure(who: string, error: unknown) {
  const line = `${who}: ${messageOf(error)}`;
  // Each failure is logged once, so that a lasting one cannot fill the disk.
  if (!logged.has(line) && logged.size < 1000) console.error(new Date().toISOString(), line);
  logged.add(line);
  if (!runningPid(dir, 'broker')) process.exit(1);
}

const running = applications.map(
  (app) => new RunningApp(settings, app, (error) => onFailure(app.user, error)),
);
const readers = applications.flatMap(({ reader }) => reader ?? []);

process.on('SIGTERM', async () => {
  await Promise.race([Promise.all(running.map((each) => each.stop())), sleep(LEAVE_TIMEOUT_MS)]);
  process.exit(0);
});

async function brokerListens() {
  const socket = connect(settings.port, LOOPBACK);
  await once(socket, 'connect');
  return socket.destroy();
}

registerCodecs();
const nowMs = Date.now();
// Made up while the broker is still starting.
const history =
  nowMs - activeAtMs > LEAST_GAP_TO_FILL_MS &&
  simulate(applications, Math.max(activeAtMs, nowMs - HISTORY_MS), nowMs);
await until('the broker', brokerListens, { timeoutMs: 180_000 });

report('provisioning');
const administrator = await connectAdministrator(settings);
await administrator.provision();

if (history) {
  report('history');
  const writeAll = (wanted: (record: ShopRecord) => unknown) =>
    Promise.all(running.map((each) => each.writeHistory(history.get(each.app)?.filter(wanted) ?? [])));
  await writeAll(({ failureHeaders }) => !failureHeaders);
  await writeAll(({ failureHeaders }) => failureHeaders);
  await Promise.all(readers.map((reader) => administrator.placeGroup(reader, nowMs)));
  history.clear();
  activeAtMs = nowMs;
}

report('joining');
await Promise.all(
  running.map(async (each) => {
    const { reader } = each.app;
    if (reader) await administrator.groupIsLoaded(reader);
    each.start();
    if (!reader) return;
    const patience = { timeoutMs: 120_000, intervalMs: 200 };
    await until(`${reader.group} to get its partitions`, () => each.hasJoined(), patience);
    if (reader.abandoned) await each.stop();
    await until(`${reader.group} to settle`, () => administrator.isSettled(reader), patience);
  }),
);
await administrator.close();

// A stray rejection inside a client library must not close the whole shop.
process.on('unhandledRejection', (error) => onFailure('shop', error));
for (;;) {
  activeAtMs = Date.now();
  report('open');
  await sleep(HEARTBEAT_MS);
}
