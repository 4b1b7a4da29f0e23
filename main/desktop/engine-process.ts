import type { MessagePortMain } from 'electron';
import { attempt } from '../../shared/problem.ts';
import { openEngine } from '../engine/index.ts';
import { servePort } from './port-server.ts';
import type { SupervisorMessage } from './supervisor.ts';

const dataDir = process.argv[2] ?? '';
// If the data folder cannot be opened, the process stays up to tell each window why.
const opened = attempt(() => {
  const engine = openEngine({ dataDir, background: true });
  engine.subscribe((event) => event.type === 'incidents' && process.parentPort.postMessage(event.incidents));
  return engine;
});

async function handle(message: SupervisorMessage, port: MessagePortMain | undefined): Promise<void> {
  const engine = await opened;
  if (message === 'attach' && port) servePort(port, engine);
  if (typeof message === 'object') port?.postMessage(engine.ok ? engine.value.issueTicket(message) : '');
  if (message === 'resume' && engine.ok) engine.value.reconnect();
  if (message === 'stop') {
    if (engine.ok) await engine.value.close();
    process.exit(0);
  }
}

process.parentPort.on('message', ({ data, ports }) => void handle(data as SupervisorMessage, ports[0]));
