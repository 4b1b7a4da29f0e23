import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { EngineEvent, Input, MethodName, Output } from '../../shared/contract/index.ts';
import { problem, unwrap, type Reply } from '../../shared/problem.ts';

const CHILD = fileURLToPath(new URL('engine-child.js', import.meta.url));
const DIED = { ok: false, problem: problem('died', 'The engine died.', '') } as const;

/** The built engine in a process of its own, with its background work. It opens the folder at the first call. */
export function startEngineProcess(dataDir: string) {
  const child = fork(CHILD, [dataDir], { execArgv: [], stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  child.stderr!.on('data', (chunk) => process.stderr.write(chunk));
  const events: EngineEvent[] = [];
  const waiting: ((reply: Reply<any>) => void)[] = [];
  child.on('message', ({ id, reply, event }: any) => (event ? events.push(event) : waiting[id]!(reply)));
  const gone = once(child, 'close').then(() => DIED);

  const ask = <Name extends MethodName>(name: Name, input: Input<Name>): Promise<Reply<Output<Name>>> =>
    Promise.race([
      new Promise<Reply<any>>((resolve) =>
        child.send({ id: waiting.push(resolve) - 1, name, input }, () => {}),
      ),
      gone,
    ]);

  async function kill(): Promise<void> {
    child.kill('SIGKILL');
    await gone;
  }
  onTestFinished(kill);

  return {
    child,
    events,
    ask,
    call: async <Name extends MethodName>(name: Name, input: Input<Name>) => unwrap(await ask(name, input)),
    kill,
  };
}

export type EngineProcess = ReturnType<typeof startEngineProcess>;
