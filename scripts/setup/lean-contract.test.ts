import { expect, test } from 'vitest';
import { withoutOutputs } from './lean-contract.ts';

test("a method loses its output's schema, and all else stays", async () => {
  const code = withoutOutputs(`
    const schema = (shape) => ({ shape });
    export const Step = schema({ input: 'ä', output: 'b', effect2: 1 }), LIMIT = 3;
    const read = { effect: 'read', input: Step, output: schema({ input: 1 }) };
    export const methods = { read, list: { output: Step, effect: 'read', input: schema(LIMIT) } };`);
  const { methods } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  expect(methods).toEqual({
    read: { effect: 'read', input: { shape: { input: 'ä', output: 'b', effect2: 1 } } },
    list: { effect: 'read', input: { shape: 3 } },
  });
});
