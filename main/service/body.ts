import type { FastifyRequest } from 'fastify';
import { isSafeNumber } from 'lossless-json';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { formatBytes } from '../../shared/format.ts';
import type { Limits } from '../../shared/service/listener.ts';
import { badField, Refusal, refuse } from './errors.ts';

/** A client that is cut off while it sends never reads the answer, so this much more is taken and dropped. */
const MAX_DROPPED_BYTES = 64 * 1024 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });
const expand = promisify(gunzip);

const tooLarge = (limit: number, when = '') =>
  new Refusal(413, {
    code: 'too-large',
    message: `The body is larger than ${formatBytes(limit)}${when}.`,
    remedy: 'Send it in smaller parts.',
  });

function readAll(stream: Readable, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else if (size > limit + MAX_DROPPED_BYTES) reject(tooLarge(limit));
    });
    stream.once('end', () => (size > limit ? reject(tooLarge(limit)) : resolve(Buffer.concat(chunks))));
    stream.once('error', () => reject(badField([], 'It ended early')));
  });
}

async function decompress(bytes: Buffer, encoding: string, limit: number): Promise<Buffer> {
  if (!/^(x-)?gzip$/i.test(encoding))
    refuse(415, 'bad-encoding', 'This Content-Encoding is not supported.', 'Send gzip, or none.');
  try {
    return await expand(bytes, { maxOutputLength: limit });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(limit, ' once decompressed');
    throw badField([], 'It is not gzip, as Content-Encoding says');
  }
}

/** Checks the depth and the keys. True if there is a number that a double may have rounded. */
function inspect(value: unknown, path: PropertyKey[], maxDepth: number): boolean {
  if (typeof value === 'number') return !Number.isSafeInteger(value);
  if (typeof value !== 'object' || value === null) return false;
  if (path.length >= maxDepth) {
    const message = `The body is nested more than ${maxDepth} levels deep.`;
    refuse(413, 'too-deep', message, 'Flatten it.', path.join('.'));
  }
  let inexact = false;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    path.push(key);
    if (key === '__proto__') throw badField(path, 'This key is not allowed');
    if (inspect(value[key as keyof object], path, maxDepth)) inexact = true;
    path.pop();
  }
  return inexact;
}

const keepDigits = (_key: string, parsed: unknown, { source = '' }: { source?: string } = {}) =>
  typeof parsed === 'number' && String(parsed) !== source && !isSafeNumber(source) ? source : parsed;

/** A number that a double would round becomes a string of its digits, as on the governance topic. */
export function parseBody(bytes: Buffer, maxDepth: number): unknown {
  let text: string;
  let json: unknown;
  try {
    text = utf8.decode(bytes);
    if (text.trim() === '') return undefined;
    json = JSON.parse(text);
  } catch (error) {
    // The parser's own words quote the body.
    const place = /line \d+ column \d+/.exec((error as Error).message);
    throw badField([], `It is not JSON in UTF-8${place ? ` (${place[0]})` : ''}`);
  }
  return inspect(json, [], maxDepth) ? JSON.parse(text, keepDigits) : json;
}

/** Every body is JSON, whatever its Content-Type says: curl calls it a form unless told otherwise. */
export const bodyReader = (limits: Limits) =>
  async function readBody(request: FastifyRequest, stream: Readable): Promise<unknown> {
    const sent = await readAll(stream, limits.bodyBytes);
    const encoding = request.headers['content-encoding'] ?? 'identity';
    const isPlain = encoding === 'identity' || sent.length === 0;
    request.rawBody = isPlain ? sent : await decompress(sent, encoding, limits.bodyBytes);
    return parseBody(request.rawBody, limits.depth);
  };
