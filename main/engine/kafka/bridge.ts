import type { API } from '@kafka-codecs/apis/definitions.js';
import { ResponseError } from '@kafka-codecs/errors.js';
import type { Reader } from '@kafka-codecs/protocol/reader.js';
import type { Writer } from '@kafka-codecs/protocol/writer.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import { fail } from '../../../shared/problem.ts';
import { ForwardReader } from './forward-reader.ts';
import type { BrokerLink } from './link.ts';

type Codec = { key: number; version: number };

/** A Kafka request in every version that Headwater can speak, newest first. */
export interface Request<Args extends unknown[], Response> {
  name: string;
  /** Requests that change anything are refused on a read-only connection. */
  writes: boolean;
  codecs: [API<Args, Response>, ...Codec[]];
}

/** The codecs of one request share their arguments and their response's shape, so the newest types them all. */
export const defineRequest = <Args extends unknown[], Response>(
  name: string,
  access: 'reads' | 'writes',
  ...codecs: [API<Args, Response>, ...Codec[]]
): Request<Args, Response> => ({ name, writes: access === 'writes', codecs });

export const chooseCodec = (link: BrokerLink, { codecs }: { codecs: Codec[] }): Codec | undefined =>
  codecs.find(({ key, version }) => link.supports(key, version));

type Parse = (correlationId: number, apiKey: number, apiVersion: number, reader: Reader) => unknown;

/** Sends one of @platformatic/kafka's codecs over a kafkajs connection. */
export function sendRequest<Args extends unknown[], Response>(
  link: BrokerLink,
  request: Request<Args, Response>,
  ...args: Args
): Promise<Response> {
  return new Promise((resolve, reject) => {
    const codec =
      chooseCodec(link, request) ??
      fail(
        'unsupported',
        `The broker at ${link.address} does not offer ${request.name}.`,
        'Older brokers and some hosted services leave it out. Everything else still works.',
      );
    const send = (
      apiKey: number,
      apiVersion: number,
      createPayload: () => Writer,
      parse: Parse,
      requestTagged: boolean,
      responseTagged: boolean,
    ) => {
      // A flexible header ends in its count of tagged fields, which kafkajs does not know of.
      const encode = () =>
        new Encoder().writeBuffer(Buffer.alloc(requestTagged ? 1 : 0)).writeBuffer(createPayload().buffer);
      const decode = (payload: Buffer) => {
        try {
          const reader = new ForwardReader(payload);
          if (responseTagged) reader.readTaggedFields();
          return parse(0, apiKey, apiVersion, reader);
        } catch (error) {
          // Error codes stay in the response, where one failed partition does not hide the others.
          if (error instanceof ResponseError) return error.response as unknown;
          fail(
            'bad-answer',
            `The answer of ${link.address} to ${request.name} (version ${apiVersion}) cannot be read.`,
            "Try again. If it keeps happening, look at the broker's log, and at any proxy on the way.",
          );
        }
      };
      link
        .send({
          request: { apiKey, apiVersion, apiName: request.name, encode },
          response: { decode, parse: (decoded) => decoded },
        })
        .then((response) => resolve(response as Response), reject);
    };
    (codec as unknown as (connection: { send: typeof send }, ...args: Args) => void)({ send }, ...args);
  });
}

/** Asks about many things in requests of a bounded size, one after another so that a broker is never flooded. */
export async function inChunks<Item, Result>(
  items: Item[],
  size: number,
  ask: (chunk: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[][] = [];
  for (let start = 0; start < items.length; start += size)
    results.push(await ask(items.slice(start, start + size)));
  return results.flat();
}
