import { expect, onTestFinished } from 'vitest';
import { openEngine, type EngineOptions } from '../../main/engine/index.ts';
import { methods, type Input, type MethodName, type Output } from '../../shared/contract/index.ts';
import { unwrap, type Problem } from '../../shared/problem.ts';
import { testBroker, unique } from './broker.ts';
import { scratchDir } from './scratch.ts';

export type Laptop = ReturnType<typeof openLaptop>;

/** An engine on a data folder of its own, closed when the test ends. */
export function openLaptop(options: Partial<EngineOptions> = {}) {
  const dataDir = options.dataDir ?? scratchDir();
  const engine = openEngine({ user: 'tester', ...options, dataDir });
  onTestFinished(() => engine.close());
  return {
    engine,
    dataDir,
    /** Also checks the result against the contract. */
    async call<Name extends MethodName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
      const value = unwrap(await engine.call(name, input));
      expect(methods[name].output.parse(value)).toEqual(value);
      return value;
    },
    async refusal<Name extends MethodName>(name: Name, input: Input<Name>): Promise<Problem> {
      const reply = await engine.call(name, input);
      if (reply.ok) throw new Error(`${name} was expected to fail.`);
      return reply.problem;
    },
  };
}

/** A laptop with the connection `test` to the shared broker, as a super user and in a workspace of its own. */
export async function connectedLaptop(
  settings: Partial<Input<'clusters.add'>> = {},
  options: Partial<EngineOptions> = {},
): Promise<Laptop> {
  const laptop = openLaptop(options);
  await laptop.call('clusters.add', {
    name: 'test',
    governanceTopic: unique('_headwater'),
    ...settings,
    bootstrap: settings.bootstrap ?? [testBroker().plaintext],
  });
  return laptop;
}
