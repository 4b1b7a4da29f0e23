import type { Message } from '../../../shared/contract/messages.ts';
import type { Payload, Side } from '../../../shared/contract/payload.ts';
import { jsonOf } from '../../../shared/payloads/payload.ts';
import type { Decoder } from '../formats/decoder.ts';
import { headerFrame } from '../formats/framing.ts';
import { decodePayload } from '../formats/plain.ts';
import type { Decoded } from '../formats/types.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { Masker } from '../masking/masker.ts';

const MAX_DATE_MS = 8_640_000_000_000_000n;
const HEADER_OVERHEAD_BYTES = 32;
/** Well below the size at which a payload is cut. */
const MAX_PLAIN_BYTES = 16 * 1024 * 1024;

/** How one read sees its topic's records. */
export interface Lens {
  topic: string;
  decoder: Decoder;
  /** Null when sensitive fields are revealed. */
  masker: Masker | null;
}

/** Never cuts a character, or a byte's two digits, in half. */
function cut(payload: Payload, maxChars: number): Payload {
  const { format, text, fields } = payload;
  const room = format === 'hex' ? 2 * maxChars : maxChars;
  if (text.length <= room) return payload;
  const start = (whole: string) => whole.slice(0, room).replace(/[\ud800-\udbff]$/, '');
  return { ...payload, text: start(text), ...(fields && { fields: start(fields) }), truncated: true };
}

/** A record as its reader may see it: decoded and masked, each part when it is first asked for. */
export class RecordView {
  readonly raw: RawRecord;
  readonly #lens: Lens;
  #key: Decoded | undefined;
  #value: Decoded | undefined;

  constructor(raw: RawRecord, lens: Lens) {
    this.raw = raw;
    this.#lens = lens;
  }

  get topic(): string {
    return this.#lens.topic;
  }

  /** Its bytes on the wire, near enough. */
  get size(): number {
    const { key, value, headers } = this.raw;
    let size = (key?.length ?? 0) + (value?.length ?? 0);
    for (const header of headers)
      size += HEADER_OVERHEAD_BYTES + header.key.length + (header.value?.length ?? 0);
    return size;
  }

  /** Whether a part that was asked for could not be decoded. */
  get failed(): boolean {
    return (this.#key?.payload.error ?? this.#value?.payload.error) !== undefined;
  }

  /** Null when the record has none, or one that no calendar can show. */
  get timestamp(): string | null {
    const { timestampMs } = this.raw;
    const datable = timestampMs !== -1n && timestampMs <= MAX_DATE_MS && timestampMs >= -MAX_DATE_MS;
    return datable ? new Date(Number(timestampMs)).toISOString() : null;
  }

  payload(side: Side): Payload {
    return this.#whole(side).payload;
  }

  /**
   * The value's bytes, if it is not decoded yet, no mask touches it, and nothing but they say how to read it.
   * Should they be a valid JSON object, `payload` would show just that, so a reader of a few fields need not decode.
   */
  get plainValue(): Buffer | null {
    const { value, headers } = this.raw;
    const { decoder, masker } = this.#lens;
    if (!value || this.#value || value.length > MAX_PLAIN_BYTES || masker?.covers('value', undefined))
      return null;
    return decoder.isLiteral('value', value, 0, value.length) && !headerFrame('value', headers)
      ? value
      : null;
  }

  /** The payload's structure, or undefined if it has none. Numbers are rounded: `jsonOf` has them exactly. */
  parsed(side: Side): unknown {
    const decoded = this.#whole(side);
    const json = decoded.parsed === undefined && !decoded.payload.truncated && jsonOf(decoded.payload);
    if (json) decoded.parsed = JSON.parse(json.startsWith('\ufeff') ? json.slice(1) : json);
    return decoded.parsed;
  }

  /** A preview's headers share one allowance, so that thousands of them cannot make it large. */
  headers(maxBytes = Infinity): Message['headers'] {
    const decoded: Message['headers'] = [];
    let room = maxBytes;
    for (const header of this.raw.headers) {
      if (room <= 0) break;
      const value = decodePayload(header.value, 'plain', maxBytes);
      decoded.push({
        key: decodePayload(header.key, 'plain', maxBytes),
        value: this.#lens.masker?.maskHeader(header.key.toString(), value) ?? value,
      });
      room -= HEADER_OVERHEAD_BYTES + header.key.length + (header.value?.length ?? 0);
    }
    return decoded;
  }

  toMessage(previewBytes = Infinity): Message {
    const { partition, offset, timestampMs, logAppendTime, headers, producerId, transaction } = this.raw;
    const stamped = timestampMs !== -1n;
    return {
      partition,
      offset: String(offset),
      timestamp: this.timestamp,
      timestampMs: stamped ? String(timestampMs) : null,
      timestampType: stamped ? (logAppendTime ? 'log-append' : 'create') : null,
      key: this.#preview('key', previewBytes),
      value: this.#preview('value', previewBytes),
      headers: this.headers(previewBytes),
      headerCount: headers.length,
      producerId: producerId < 0n ? null : String(producerId),
      transaction,
    };
  }

  #whole(side: Side): Decoded {
    return side === 'key' ? (this.#key ??= this.#decode(side)) : (this.#value ??= this.#decode(side));
  }

  #unmasked(side: Side, maxBytes?: number): Decoded {
    const { decoder, masker } = this.#lens;
    return decoder.decode(side, this.raw, maxBytes, masker ? (own) => masker.covers(side, own) : undefined);
  }

  #decode(side: Side): Decoded {
    const { masker } = this.#lens;
    const decoded = this.#unmasked(side);
    if (!masker?.covers(side, decoded.schema)) return decoded;
    const payload = masker.mask(side, decoded.payload, decoded.schema);
    if (!decoded.setAside) return { payload };
    const again = masker.mask(side, payload, decoded.setAside);
    const masked = [...new Set([...(payload.masked ?? []), ...(again.masked ?? [])])];
    return { payload: masked.length > 0 ? { ...again, masked } : again };
  }

  #preview(side: Side, maxBytes: number): Payload {
    if ((this.raw[side]?.length ?? 0) > maxBytes && !(side === 'key' ? this.#key : this.#value)) {
      const { payload, schema } = this.#unmasked(side, maxBytes);
      // Masking needs the whole.
      if (!this.#lens.masker?.covers(side, schema)) return cut(payload, maxBytes);
    }
    return cut(this.payload(side), maxBytes);
  }
}
