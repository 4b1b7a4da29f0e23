import type { MessagePortMain } from 'electron';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, type Reply } from '../../shared/problem.ts';
import type { Repair } from '../../shared/repair.ts';
import { openEngine, type Engine } from '../engine/index.ts';
import { isDamaged, repairDataFolder, replaceDamaged, SOUND } from '../engine/repair/repair.ts';
import { servePort } from './port-server.ts';
import type { SupervisorMessage } from './supervisor.ts';

const REOPEN_EVERY_MS = 3000;
/** After the last key, or move of the mouse over the window. */
const PRESENT_FOR_MS = 300_000;

let presentUntilMs = 0;
const audience = { firstScreenMs: 750, isPresent: () => Date.now() < presentUntilMs };

const dataDir = process.argv[2] ?? '';
// If the data folder cannot be opened, the process stays up to tell each window why.
const opened = attempt(() => {
  const engine = openEngine({ dataDir, background: true, audience });
  engine.subscribe((event) => event.type === 'incidents' && process.parentPort.postMessage(event.incidents));
  return engine;
});

/** Once a full disk has room or a lock is gone, this process ends, and the next serves the windows. */
async function awaitDataFolder(): Promise<void> {
  const isPassing = (reply: Reply<unknown>) => !reply.ok && reply.problem.retriable;
  if (!isPassing(await opened)) return;
  do await sleep(REOPEN_EVERY_MS);
  while (isPassing(await attempt(() => openEngine({ dataDir }).close())));
  process.exit(0);
}

async function repair(engine: Reply<Engine>, port: MessagePortMain): Promise<Repair> {
  if (engine.ok && !isDamaged(dataDir)) return SOUND;
  // The supervisor closes the port once it has the answer, and starts another engine.
  port.once('close', () => process.exit(0)).start();
  if (engine.ok) await engine.value.close();
  return engine.ok ? replaceDamaged(dataDir) : repairDataFolder(dataDir);
}

async function handle(message: SupervisorMessage, port: MessagePortMain | undefined): Promise<void> {
  const engine = await opened;
  if (message === 'attach' && port) servePort(port, engine);
  if (typeof message === 'object') port?.postMessage(engine.ok ? engine.value.issueTicket(message) : '');
  if (message === 'in-use') presentUntilMs = Date.now() + PRESENT_FOR_MS;
  if (message === 'resume' && engine.ok) engine.value.reconnect();
  if (message === 'repair' && port) port.postMessage(await attempt(() => repair(engine, port)));
  if (message === 'stop') {
    if (engine.ok) await engine.value.close();
    process.exit(0);
  }
}

void awaitDataFolder();
process.parentPort.on('message', ({ data, ports }) => void handle(data as SupervisorMessage, ports[0]));
