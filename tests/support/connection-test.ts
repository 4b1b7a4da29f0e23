import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { onTestFinished } from 'vitest';
import { TestStep } from '../../shared/contract/clusters.ts';
import type { Input } from '../../shared/contract/index.ts';
import type { Login } from './broker.ts';
import { openLaptop } from './laptop.ts';

type Draft = NonNullable<Input<'clusters.test'>['draft']>;

export const typed = (value: string) => ({ from: 'value', value }) as const;
export const file = (path: string) => ({ from: 'file', path }) as const;
export const saslOf = ({ username, password }: Login, mechanism: any = 'PLAIN') => ({
  mechanism,
  username,
  password: typed(password),
});

/** The finished steps of a connection test, by name, and the one that failed. */
export async function runTest(input: Input<'clusters.test'>, laptop = openLaptop()) {
  const steps: TestStep[] = [];
  for await (const step of laptop.engine.stream('clusters.test', input, new AbortController().signal))
    if (step.state !== 'running') steps.push(TestStep.parse(step));
  const failed = steps.find(({ state }) => state === 'failed');
  return {
    steps: Object.fromEntries(steps.map((step) => [step.step, step])),
    /** Such as "login: login-failed", or "passed". */
    verdict: failed ? `${failed.step}: ${failed.problem?.code}` : steps.at(-1)?.step === 'rights' && 'passed',
    advice: `${failed?.problem?.message} ${failed?.problem?.remedy}`,
  };
}

export const testDraft = (address: string, security: Draft['security'] = {}, rest: Draft = {}) =>
  runTest({ draft: { bootstrap: [address], security, ...rest } });

/** Listens on a free loopback port until the test ends, and gives the address. */
export async function listen(server: net.Server, host = '127.0.0.1'): Promise<string> {
  const sockets: net.Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    sockets.forEach((socket) => socket.destroy());
    server.close();
  });
  return `${host}:${(server.address() as net.AddressInfo).port}`;
}

export const openssl = (cwd: string, command: string) =>
  execFileSync('openssl', command.split(' '), { cwd, stdio: 'pipe' });
