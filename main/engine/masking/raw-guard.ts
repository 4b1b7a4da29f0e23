import type { Side } from '../../../shared/contract/payload.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isContainer, readContainerHeader } from '../formats/avro/container.ts';
import { describeId, headerFrame, isLikely, prefixFrame } from '../formats/framing.ts';
import { planDecoding } from '../formats/plan.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { findOwnSchema } from './own-schema.ts';
import { schemaPaths } from './schema-marks.ts';

const SIDES = ['key', 'value'] as const;

/** Bytes cannot be masked. Returns a check that refuses them if the topic, or a record's own schema, has masks. */
export async function guardRaw(context: Context, connection: Connection, topic: string, signal: AbortSignal) {
  const decoding = await planDecoding(context, connection, topic, {});
  const checked = new Set<string>();
  // Asked late, since the read itself catches up on the governance topic.
  const definedTags = () =>
    loadTagRules(context.store, context.connections.byKey(connection.key)?.workspace ?? null).defined;

  function refuse(paths: string[]): void {
    if (paths.length === 0) return;
    fail(
      'masked',
      `${topic} has masked fields (${paths.join(', ')}), and a byte-exact export would hold them.`,
      'Reveal them (--reveal), which the activity log records, or export JSON lines or CSV.',
    );
  }

  async function checkOnce(
    side: Side,
    name: string,
    find: () => SchemaBundle | Promise<SchemaBundle>,
  ): Promise<void> {
    checked.add(`${side} ${name}`);
    // A schema that cannot be had masks nothing in any view.
    const reply = await attempt(find);
    if (reply.ok) refuse(schemaPaths(reply.value, side, undefined, definedTags()));
  }

  for (const side of SIDES) {
    const local = decoding[side].schema;
    if (local) refuse(schemaPaths(local.bundle, side, local.message, definedTags()));
  }

  return async (records: RawRecord[], masked: string[]): Promise<void> => {
    refuse(masked);
    for (const record of records) {
      for (const side of SIDES) {
        const bytes = record[side];
        if (!bytes) continue;
        if (isContainer(bytes))
          await checkOnce(side, '', () => ({
            type: 'avro',
            text: readContainerHeader(bytes).schema,
            references: [],
          }));
        const inHeaders = headerFrame(side, record.headers);
        const frame = (inHeaders !== 'damaged' && inHeaders) || prefixFrame(bytes);
        if (
          frame &&
          isLikely(frame) &&
          connection.registryUrl !== null &&
          !checked.has(`${side} ${describeId(frame.id)}`)
        )
          await checkOnce(side, describeId(frame.id), () =>
            findOwnSchema(context, connection, { ...frame.id, topic, side }, signal),
          );
      }
    }
  };
}
