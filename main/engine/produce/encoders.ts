import type { FormatChoice, Side } from '../../../shared/contract/payload.ts';
import type { Encoding } from '../../../shared/contract/produce.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { openEncoder, type Encoder } from '../formats/encode.ts';
import { assertUnmasked, type Typed } from './typed-record.ts';

/** The text of these is no payload in itself, and the format alone says how to get back to one. */
const SELF_CONTAINED: FormatChoice[] = ['hex', 'msgpack', 'int32', 'int64', 'uuid'];
const SCHEMA_FORMATS: FormatChoice[] = ['avro', 'protobuf', 'json-schema'];

/** Encodes one side of a topic's records. An encoder is opened when a record first needs it. */
export function sideEncoder(
  context: Context,
  connection: Connection,
  { topic, side, choice }: { topic: string; side: Side; choice: Encoding },
  signal: AbortSignal,
) {
  const opened = new Map<FormatChoice | undefined, Encoder>();
  const { format: chosen = 'auto', subject, schemaFile } = choice;
  const isChosen = chosen !== 'auto' || subject !== undefined || schemaFile !== undefined;

  /** What the user chose goes first. Otherwise a binary format that the input names is kept. */
  function formatFor({ shownAs, undecoded }: Typed): FormatChoice | undefined {
    if (shownAs === 'hex' || undecoded) return shownAs;
    if (isChosen || !shownAs) return choice.format;
    return [...SELF_CONTAINED, ...SCHEMA_FORMATS].includes(shownAs) ? shownAs : undefined;
  }

  async function open(format: FormatChoice | undefined): Promise<Encoder> {
    const wanted = format && SELF_CONTAINED.includes(format) ? { format } : { ...choice, format };
    const encoder =
      opened.get(format) ?? (await openEncoder(context, connection, topic, side, wanted, signal));
    opened.set(format, encoder);
    return encoder;
  }

  return {
    open: () => open(choice.format),
    /** The encodings that were used. */
    describe: () => [...new Set([...opened.values()].map(({ describe }) => describe))].join('; '),
    async encode(typed: Typed | null): Promise<Buffer | null> {
      if (typed === null) return null;
      assertUnmasked(typed.text, `The ${side}`);
      if (!typed.text.isWellFormed())
        fail('bad-payload', `The ${side} holds half of a surrogate pair.`, 'Correct its \\u escapes.');
      return (await open(formatFor(typed))).encode(typed.text);
    },
  };
}
