import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { EngineOptions, openEngine } from '../../main/engine/index.ts';
import type { Input, MethodName, Output } from '../../shared/contract/index.ts';
import { ROOT } from '../setup/boot/paths.js';
import { SetupError } from '../setup/error.ts';

export type Call = <Name extends MethodName>(name: Name, input: Input<Name>) => Promise<Output<Name>>;

/** Runs work on the built engine. A problem becomes a `SetupError`. */
export async function withEngine<T>(
  options: EngineOptions,
  work: (call: Call, engine: ReturnType<typeof openEngine>) => Promise<T>,
): Promise<T> {
  const built: { openEngine: typeof openEngine } = await import(
    pathToFileURL(join(ROOT, 'dist', 'main', 'engine.js')).href
  );
  const remedy = `To start the demo's data afresh, delete ${options.dataDir}`;
  let engine: ReturnType<typeof openEngine>;
  try {
    engine = built.openEngine(options);
  } catch (error) {
    throw new SetupError((error as Error).message, remedy);
  }
  try {
    return await work(async (name, input) => {
      const reply = await engine.call(name, input);
      if (!reply.ok) throw new SetupError(reply.problem.message, remedy);
      return reply.value;
    }, engine);
  } finally {
    await engine.close();
  }
}

/** Runs a stream to its end. */
export async function lastOf<Item>(items: AsyncIterable<Item>): Promise<Item | undefined> {
  let last;
  for await (const item of items) last = item;
  return last;
}
