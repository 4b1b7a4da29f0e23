import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastOf } from '../../scripts/demo/engine.ts';
import type { Input } from '../../shared/contract/index.ts';
import { describeFieldFlow, labelOf } from '../../shared/wording/topology.ts';
import { openLaptop, type Laptop } from './laptop.ts';
import { recordCluster, type Contents } from './recorded-cluster.ts';
import { scratchDir } from './scratch.ts';

/** A laptop with the recorded cluster `shop`, which has these topics. */
export async function shopWith(topics: string[], more: Contents = {}): Promise<Laptop> {
  const laptop = openLaptop();
  await recordCluster(laptop, 'shop', {
    topics: Object.fromEntries(topics.map((name) => [name, { records: 10 }])),
    ...more,
  });
  return laptop;
}

export function ticketFor({ engine }: Laptop, content: string | Buffer): string {
  const path = join(scratchDir(), 'given');
  writeFileSync(path, content);
  return engine.issueTicket({ access: 'read', path });
}

export async function ingest(
  laptop: Laptop,
  content: string | Buffer | object,
  options: Partial<Input<'ingest.file'>> = {},
) {
  const file = ticketFor(
    laptop,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return (await lastOf(
    laptop.engine.stream('ingest.file', { timeZone: 'UTC', ...options, file }, new AbortController().signal),
  ))!.report;
}

/** As in `orders > billing (observed)`, sorted. */
export const edgesOf = async ({ call }: Laptop, view: Input<'topology.graph'> = {}): Promise<string[]> =>
  (await call('topology.graph', view)).edges
    .map(({ from, to, grade, change }) => `${labelOf(from)} > ${labelOf(to)} (${change ?? grade})`)
    .sort();

/** Each pair of an application's, with its state and its fields. */
export const flowsOf = async (
  { call }: Laptop,
  app: string,
  cluster?: string,
): Promise<Record<string, string[]>> =>
  Object.fromEntries(
    (await call('flows.list', { app, cluster })).flows.map(({ from, to, state, fields }) => [
      `${labelOf(from)} > ${labelOf(to)}`,
      [state, ...fields.map(describeFieldFlow).sort()],
    ]),
  );
