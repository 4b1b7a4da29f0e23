import swagger from '@fastify/swagger';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { version } from '../../package.json';
import { failure } from './errors.ts';
import { LENSES_HEADER } from './guard.ts';
import type { App } from './routes/routes.ts';

const OF_INPUT = {
  400: failure('A field is wrong, and `path` names it'),
  431: failure('The URL and the headers are larger than 16 KiB'),
};
const OF_NAME = { 404: failure('The workspace has nothing of that name') };
const OF_KEY = { 409: failure('The idempotency key or an id was used for something else') };
const OF_BODY = {
  413: failure('The body is too large or too deep'),
  415: failure('The Content-Encoding is not gzip'),
};
const OF_TOKEN = {
  401: failure('The token or the signature is missing or wrong, or the token has ended'),
  403: failure("The token's role is too low, or it is barred from the entity"),
  429: failure('Too many requests. Send it again after Retry-After seconds'),
  503: failure('Kafka cannot be used now. Send it again after Retry-After seconds'),
};

const takes = (part: unknown, key: string): boolean => part instanceof z.ZodObject && key in part.shape;

/** Describes each route that is added after it, with the answers that all routes share. */
export async function describeRoutes(app: App): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Headwater',
        version,
        description:
          "Reads and writes the metadata of a token's workspace. `x-role` is the lowest role that may use a route.",
      },
      components: {
        securitySchemes: {
          bearer: { type: 'http', scheme: 'bearer' },
          lenses: { type: 'apiKey', in: 'header', name: LENSES_HEADER },
        },
      },
    },
    transform({ schema = {}, ...document }) {
      const role = document.route.config?.role;
      const isOpen = role === 'none';
      const described = {
        ...schema,
        'x-role': role,
        security: isOpen ? [] : ['bearer', 'lenses'].map((scheme) => ({ [scheme]: [] })),
        response: {
          ...(Boolean(schema.body ?? schema.querystring ?? schema.params ?? schema.headers) && OF_INPUT),
          ...(Boolean(schema.body) && OF_BODY),
          ...(takes(schema.params, 'name') && OF_NAME),
          ...(takes(schema.headers, 'idempotency-key') && OF_KEY),
          // An open route that takes a body checks a signature.
          ...((!isOpen || Boolean(schema.body)) && OF_TOKEN),
          ...((schema.response as object | undefined) ?? { 200: z.unknown() }),
        },
      };
      return jsonSchemaTransform({ ...document, schema: described });
    },
    transformObject: jsonSchemaTransformObject,
  });

  app.get(
    '/openapi.json',
    { config: { role: 'none' }, schema: { summary: 'This document', tags: ['Service'] } },
    () => app.swagger(),
  );
}
