import { z } from 'zod';
import { forCluster, SecretPlace } from '../common.ts';

/** It becomes part of a group's name, an entity's id and a meter's label. */
export const DestinationName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'A name has up to 64 letters, digits, dots, dashes and underscores');

const patterns = z.array(z.string().min(1)).min(1).optional();

/** An event passes if it fits one pattern of every list that is given. `*` stands for any text. */
export const EventFilter = z.strictObject({
  types: patterns,
  fields: patterns,
  kinds: patterns,
  tags: patterns,
  /** Keeps back all that a token barred from these tags could not see. */
  exceptTags: z
    .array(z.string().regex(/^[^*]+$/, 'Give the name of a tag, without *'))
    .min(1)
    .optional(),
});
export type EventFilter = z.infer<typeof EventFilter>;

/** The keys of every kind of destination. */
export const destinationKeys = {
  name: DestinationName,
  ...forCluster,
  filter: EventFilter.prefault({}),
  /** Where it starts when its group has no position. Each kind has a default. */
  from: z.enum(['earliest', 'now']).optional(),
  retry: z
    .strictObject({
      firstSeconds: z.number().min(0.01).max(3600).default(1),
      maxSeconds: z.number().min(0.01).max(3600).default(60),
      /** Failures after which an event is given up on, if the destination takes others meanwhile. */
      attempts: z.int().min(1).default(8),
    })
    .prefault({}),
};

export const HttpUrl = z
  .url({ protocol: /^https?$/, error: 'An address starts with http:// or https://' })
  .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), 'A login goes under `login`, not in the address');

/** The keys of a kind that speaks HTTP. An address that is itself a secret is kept like one. */
export const httpKeys = {
  url: z.union(
    [HttpUrl, SecretPlace],
    'Give an http:// or https:// address, { env: NAME } or { file: PATH }',
  ),
  login: z
    .union(
      [
        z.strictObject({ username: z.string().min(1), password: SecretPlace }),
        z.strictObject({ token: SecretPlace }),
      ],
      'Give username and password, or token. A secret is { env: NAME } or { file: PATH }',
    )
    .optional(),
  /** Paths of files. */
  tls: z
    .strictObject({
      ca: z.string().optional(),
      certificate: z.string().optional(),
      key: z.string().optional(),
    })
    .optional(),
  timeoutSeconds: z.number().min(0.1).max(600).default(15),
};
export type HttpSettings = z.infer<z.ZodObject<typeof httpKeys>>;
