import { fail } from '../../../shared/problem.ts';
import type { SchemaBundle } from './types.ts';

const MAX_REFERENCES = 500;
const MAX_CHARS = 32 * 2 ** 20;

/** One schema's mention of another. */
export interface Reference {
  name: string;
  load: () => Promise<{ text: string; references: Reference[] }>;
}

/** All that these lead to, each after those that it needs. A name is followed once, which ends any cycle. */
export async function gatherReferences(direct: Reference[]): Promise<SchemaBundle['references']> {
  const gathered: SchemaBundle['references'] = [];
  const seen = new Set<string>();
  let chars = 0;
  async function visit({ name, load }: Reference) {
    if (seen.has(name)) return;
    seen.add(name);
    if (seen.size > MAX_REFERENCES || chars > MAX_CHARS) {
      fail(
        'bad-schema',
        `The schema refers to more than ${MAX_REFERENCES} others, or to more than 32 MiB of them.`,
        'Decode the topic with a local schema file instead.',
      );
    }
    const { text, references } = await load();
    chars += text.length;
    for (const reference of references) await visit(reference);
    gathered.push({ name, text });
  }
  for (const reference of direct) await visit(reference);
  return gathered;
}
