import type { Input } from '../../shared/contract/index.ts';
import { WritePlan, WriteStatus } from '../../shared/contract/produce.ts';
import type { Laptop } from './laptop.ts';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const never = new AbortController().signal;

export async function plan({ engine }: Laptop, request: Input<'produce.plan'>): Promise<WritePlan> {
  return WritePlan.parse((await Array.fromAsync(engine.stream('produce.plan', request, never))).at(-1)?.plan);
}

export function planFile(laptop: Laptop, topic: string, text: string): Promise<WritePlan> {
  const path = join(laptop.dataDir, 'input');
  writeFileSync(path, text);
  return plan(laptop, {
    action: 'produce',
    topic,
    input: { file: laptop.engine.issueTicket({ access: 'read', path }) },
  });
}

/** Writes a plan and gives the last update. `between` runs after each round. */
export async function apply(
  { engine }: Laptop,
  { id, cluster }: WritePlan,
  between?: () => unknown,
): Promise<WriteStatus> {
  let last: unknown;
  for await (last of engine.stream('produce.apply', { cluster, plan: id }, never)) await between?.();
  return WriteStatus.parse(last);
}
