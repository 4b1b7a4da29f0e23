import type { SchemaBundle } from '../../registry/types.ts';
import type { Effort } from '../effort.ts';
import { isObject } from '../exact-json.ts';
import { fromBase64, fromUuid, listed, Misfit, mustBe, scaled, toArray, toBoolean } from '../input.ts';
import { toFields, toFloat, toInteger, toMembers, toTicks, toUtf8 } from '../input.ts';
import { fewestBytes, twosComplement, written, type Writer } from '../writer.ts';
import { DURATION_PARTS, isRawBytes } from './read.ts';
import { parseAvro, type AvroType } from './schema.ts';

const SECONDS_A_DAY = 86_400n;

function integerOf({ kind, logical }: AvroType, value: unknown, path: string): bigint {
  const bits = kind === 'int' ? 32 : 64;
  if (!logical || typeof value !== 'string') return toInteger(value, path, bits);
  const ticks =
    'digits' in logical
      ? toTicks(value, path, logical.is, logical.digits)
      : toTicks(value, path, 'date', 0) / SECONDS_A_DAY;
  return BigInt.asIntN(bits, ticks) === ticks ? ticks : mustBe(path, `a time that fits ${bits} bits`);
}

function bytesOf(type: AvroType, value: unknown, path: string): Buffer {
  const { logical } = type;
  if (logical?.is === 'uuid') return fromUuid(value, path);
  if (logical?.is === 'duration') {
    const parts = toFields(value, path, 'a duration', DURATION_PARTS);
    return written((out) => {
      for (const part of DURATION_PARTS)
        out.littleEndian(toInteger(parts.get(part) ?? 0, `${path}.${part}`, 32, false), 4);
    });
  }
  if (logical?.is !== 'decimal') return fromBase64(value, path);
  const { scale, precision } = logical;
  const unscaled = scaled(value, scale) ?? mustBe(path, `a number with at most ${scale} decimals`);
  const size = type.kind === 'fixed' ? type.size : fewestBytes(unscaled);
  if (String(unscaled).replace('-', '').length > precision || fewestBytes(unscaled) > size)
    mustBe(path, `a number with at most ${precision - scale} digits before the point`);
  return twosComplement(unscaled, size);
}

const nameOf = (type: AvroType) => ('name' in type ? type.name : type.kind);

/** These take values that are meant for others, or round them, so they are tried last. */
const TRIED_LAST = ['map', 'double', 'float', 'bytes'];
const rank = (type: AvroType) => (type.logical ? -1 : TRIED_LAST.indexOf(type.kind));

/** The writing of one record. */
interface Job {
  out: Writer;
  effort: Effort;
  /** The branches that each object did not fit. Trying them again would double the work at each level. */
  refused: Map<object, Map<AvroType, Misfit>>;
}

/** Null if the value fits, and is written. */
function tryBranch(job: Job, branch: AvroType, value: unknown, path: string, isDefault: boolean) {
  // A default is one object at many paths.
  const key = typeof value === 'object' && !isDefault ? value : null;
  const known = key && job.refused.get(key)?.get(branch);
  if (known) return known;
  try {
    write(job, branch, value, path, isDefault);
    return null;
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    if (key) job.refused.set(key, (job.refused.get(key) ?? new Map<AvroType, Misfit>()).set(branch, error));
    return error;
  }
}

function writeUnion(job: Job, branches: AvroType[], value: unknown, path: string, isDefault: boolean): void {
  const { out } = job;
  const start = out.length;
  const misfits: Misfit[] = [];
  const tries = branches.toSorted((a, b) => rank(a) - rank(b)).map((branch) => ({ branch, value }));
  // Avro's own JSON names the branch, as in {"long": 7}.
  const [wrapped, ...others] = isObject(value) ? Object.entries(value) : [];
  const named = others.length === 0 && branches.find((branch) => nameOf(branch) === wrapped?.[0]);
  if (named) tries.push({ branch: named, value: wrapped?.[1] });
  for (const { branch, value } of tries) {
    if ((branch.kind === 'null') !== (value === null)) continue;
    out.zigzag(branches.indexOf(branch));
    const misfit = tryBranch(job, branch, value, path, isDefault);
    if (!misfit) return;
    misfits.push(misfit);
    out.length = start;
  }
  const [deepest] = misfits.sort((a, b) => b.path.length - a.path.length);
  if (deepest && (misfits.length === 1 || deepest.path !== path)) throw deepest;
  mustBe(path, `one of ${listed(branches.map((branch) => branch.logical?.is ?? nameOf(branch)))}`);
}

function writeSized(out: Writer, bytes: Buffer): void {
  out.zigzag(bytes.length);
  out.raw(bytes);
}

/** `isDefault` is for a value from the schema, which spells bytes with one character each. */
function write(job: Job, type: AvroType, value: unknown, path: string, isDefault: boolean): void {
  const { out, effort } = job;
  effort.step();
  switch (type.kind) {
    case 'null':
      return value === null ? undefined : mustBe(path, 'null');
    case 'boolean':
      return out.byte(Number(toBoolean(value, path)));
    case 'int':
    case 'long':
      return out.zigzag(integerOf(type, value, path));
    case 'float':
    case 'double': {
      const size = type.kind === 'float' ? 4 : 8;
      return out.float(toFloat(value, path, size), size);
    }
    case 'string':
      if (type.logical && !isDefault) fromUuid(value, path);
      return writeSized(out, toUtf8(value, path));
    case 'bytes':
    case 'fixed': {
      const bytes =
        isDefault && typeof value === 'string' ? Buffer.from(value, 'latin1') : bytesOf(type, value, path);
      if (type.kind !== 'fixed') return writeSized(out, bytes);
      return bytes.length === type.size ? out.raw(bytes) : mustBe(path, `${type.size} bytes long`);
    }
    case 'enum': {
      const index = type.symbols.indexOf(value as string);
      return index >= 0 ? out.zigzag(index) : mustBe(path, `one of ${listed(type.symbols)}`);
    }
    case 'union':
      return writeUnion(job, type.branches, value, path, isDefault);
    case 'array': {
      const items = toArray(value, path);
      if (items.length > 0) out.zigzag(items.length);
      items.forEach((item, index) => write(job, type.of, item, `${path}[${index}]`, isDefault));
      return out.zigzag(0);
    }
    case 'map': {
      const members = toMembers(value, path);
      if (members.size > 0) out.zigzag(members.size);
      for (const [name, member] of members) {
        writeSized(out, toUtf8(name, path));
        write(job, type.of, member, `${path}.${name}`, isDefault);
      }
      return out.zigzag(0);
    }
    case 'record': {
      const given = toFields(
        value,
        path,
        type.name,
        type.fields.map(({ name }) => name),
      );
      for (const field of type.fields) {
        const at = `${path}.${field.name}`;
        if (given.has(field.name)) write(job, field.type, given.get(field.name), at, isDefault);
        else if (field.default !== undefined) write(job, field.type, field.default, at, true);
        else throw new Misfit(at, 'is missing, and has no default');
      }
    }
  }
}

export function avroWriter(bundle: SchemaBundle, { confluent = false } = {}) {
  const { type } = parseAvro(bundle);
  return {
    name: 'name' in type ? type.name : undefined,
    write: (out: Writer, value: unknown, path: string, effort: Effort): void =>
      confluent && isRawBytes(type)
        ? out.raw(fromBase64(value, path))
        : write({ out, effort, refused: new Map() }, type, value, path, false),
  };
}
