import type { FormatChoice, Side } from '../../../shared/contract/payload.ts';
import { attempt, fail, unwrap } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { subjectSchema } from '../registry/lookup.ts';
import type { Encoder } from './encoders.ts';
import { planSaved, planSide, savedDecoding } from './plan.ts';
import type { SidePlan } from './types.ts';

export type { Encoder };

export interface EncodingChoice {
  format?: FormatChoice;
  subject?: string;
  version?: number | 'latest';
  schemaFile?: string;
  message?: string;
}

async function planOf(
  context: Context,
  connection: Connection,
  topic: string,
  side: Side,
  choice: EncodingChoice,
): Promise<SidePlan> {
  const { format = 'auto', schemaFile, message } = choice;
  const saved = savedDecoding(context, connection, topic)[side];
  const namesSubject = choice.subject !== undefined || choice.version !== undefined;
  if (schemaFile && namesSubject)
    fail('bad-input', 'Both a schema file and a subject or version were given.', 'Give one of them.');
  if (schemaFile) return planSide({ format, schemaFile, message, importRoots: saved.importRoots });
  if (namesSubject || (format !== 'auto' && format !== saved.format)) return { format };
  return planSaved(topic, side, saved.schemaFile && message ? { ...saved, message } : saved);
}

/** With no format chosen: the topic's saved one, else the registry's subject, else the text's bytes as they are. */
export async function openEncoder(
  context: Context,
  connection: Connection,
  topic: string,
  side: Side,
  choice: EncodingChoice,
  signal: AbortSignal,
): Promise<Encoder> {
  const { plainEncoder, schemaEncoder } = await import('./encoders.ts');
  const { format, schema, delimiter } = await planOf(context, connection, topic, side, choice);
  if (schema)
    return schemaEncoder(schema.bundle, {
      side,
      origin: `${schema.file}, with no schema id`,
      message: schema.message,
    });
  const { subject = `${topic}-${side}`, version = 'latest', message } = choice;
  const needsSchema = (choice.subject ?? choice.version ?? message) !== undefined;
  if (format !== 'auto' && format !== 'avro' && format !== 'protobuf' && format !== 'json-schema') {
    if (needsSchema)
      fail(
        'bad-input',
        `The format ${format} takes no subject, version or message.`,
        'Leave the format out.',
      );
    return plainEncoder(format, side, delimiter);
  }
  const reply = await attempt(() => subjectSchema(context, connection, subject, version, signal));
  if (!reply.ok && format === 'auto' && !needsSchema) {
    // Any other failure must stop the write: text in an Avro topic would break its consumers.
    const text = await plainEncoder('text', side);
    if (reply.problem.code === 'no-registry') return text;
    if (reply.problem.code === 'schema-not-found')
      return { ...text, describe: `text (the registry has no subject ${subject})` };
  }
  const bundle = unwrap(reply);
  if (format !== 'auto' && format !== bundle.type)
    fail('bad-input', `The schema of ${subject} is ${bundle.type}, not ${format}.`, 'Leave the format out.');
  const id =
    bundle.id ?? fail('bad-schema', `The registry gave no id for ${subject}.`, 'Encode with a schema file.');
  return schemaEncoder(bundle, { side, origin: `schema ${id} of ${subject}`, id, message });
}
