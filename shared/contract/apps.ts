import { z } from 'zod';
import { CLAIM_KINDS } from '../evidence-fields.ts';
import { Entity, Metadata, type Method } from './common.ts';
import { Evidence, Grade } from './lineage.ts';

/** The single-valued fields of `app://NAME`, beside those that every entity has. */
export const APP_FIELDS = ['type', 'version', 'deployment', 'environment'] as const;

/** The fields of `team://NAME`. An entity's `owner` is a team's name. */
export const CONTACT_FIELDS = ['mail', 'chat', 'onCall'] as const;

const Text = z.string().nullable();

export const Contact = z.object({ mail: Text, chat: Text, onCall: Text });
export type Contact = z.infer<typeof Contact>;

const Backed = z.object({ grade: Grade, evidence: z.array(Evidence) });

export const Claim = Backed.extend({ kind: z.enum(CLAIM_KINDS), name: z.string() });
export type Claim = z.infer<typeof Claim>;

/** A topic, a table or another dataset that the application itself is said or seen to use. */
export const Dataset = Backed.extend({ id: z.string(), kind: z.string(), name: z.string() });
export type Dataset = z.infer<typeof Dataset>;

export const App = Entity.extend({
  ...Metadata.shape,
  type: Text,
  version: Text,
  deployment: Text,
  environment: Text,
  /** A person registered it. Otherwise only its `sources` know of it. */
  registered: z.boolean(),
  /** How sure it is that it exists. */
  grade: Grade,
  sources: z.array(z.string()),
  claims: z.array(Claim),
  inputs: z.array(Dataset),
  outputs: z.array(Dataset),
});
export type App = z.infer<typeof App>;

export const appMethods = {} as const satisfies Record<string, Method>;

export const appStreams = {} as const satisfies Record<string, Method>;
