import { globSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { kafkaTool } from '../../kafka/java.ts';
import { FLEET, type Member } from './fleet.ts';

/** One line that `producers TOPIC` should give. A null id stands for all the topic's writers that have none. */
export interface Truth {
  topic: string;
  producerId: string | null;
  writers: Member[];
}

/** Reads the broker's own files with Kafka's DumpLogSegments: each batch's producer id, and its records' marks. */
export async function readTruth(nodeDir: string): Promise<Truth[]> {
  const files = globSync(join(nodeDir, 'data', '[a-z]*', '*.log'));
  const { stdout } = await kafkaTool('org.apache.kafka.tools.DumpLogSegments', [
    ...['--print-data-log', '--files', files.join()],
  ]);
  const found = new Map<string, Truth>();
  let topic = '';
  let producerId: string | null = null;
  for (const line of stdout.split(/\r?\n/)) {
    const [, file] = /^Dumping (.+)/.exec(line) ?? [];
    if (file) topic = basename(dirname(file)).replace(/-\d+$/, '');
    const [, id] = /^baseOffset: .* producerId: (-?\d+)/.exec(line) ?? [];
    if (id) producerId = id === '-1' ? null : id;
    const writer = FLEET[Number(/payload: \{"writer":(\d+)\}/.exec(line)?.[1])];
    if (!writer) continue;
    const key = `${topic} ${producerId}`;
    const truth = found.get(key) ?? { topic, producerId, writers: [] };
    if (!truth.writers.includes(writer)) truth.writers.push(writer);
    found.set(key, truth);
  }
  return [...found.values()];
}
