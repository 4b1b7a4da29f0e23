import { z } from 'zod';
import { fail, ProblemError, toProblem } from '../../../shared/problem.ts';
import { sparse } from '../endpoints/answers.ts';
import { schemaAsText } from '../formats/protobuf/descriptor.ts';
import type { Question, RegistryClient } from './client.ts';
import { notARegistry } from './problems.ts';
import { gatherReferences, type Reference } from './references.ts';
import { contextOf, SCHEMA_TYPES } from './subjects.ts';
import type { SchemaBundle } from './types.ts';

const Schema = z.object({
  schema: z.string().transform(schemaAsText),
  schemaType: z.string().nullish(),
  references: z.array(z.object({ name: z.string(), subject: z.string(), version: z.int() })).nullish(),
  metadata: z.object({ tags: z.record(z.string(), z.array(z.string())).nullish() }).nullish(),
  subject: z.string().nullish(),
  id: z.int().nullish(),
  guid: z.string().nullish(),
});
type Schema = z.infer<typeof Schema>;

const Version = Schema.extend({ subject: z.string(), version: z.int(), id: z.int() });
export type Version = z.infer<typeof Version>;

const Config = sparse({ compatibilityLevel: z.string().nullish(), compatibility: z.string().nullish() }, [
  'alias',
  'normalize',
  'validateFields',
  'validateRules',
  'compatibilityGroup',
  'compatibilityPolicy',
  'defaultMetadata',
  'overrideMetadata',
  'defaultRuleSet',
  'overrideRuleSet',
]);

const pathOf = (subject: string) => `/subjects/${encodeURIComponent(subject.toWellFormed())}`;
const isMissing = (error: unknown) => toProblem(error).code === 'schema-not-found';

/** Confluent's REST API, for one piece of work: a version that many schemas refer to is fetched once. */
export class ConfluentApi {
  readonly #client: RegistryClient;
  readonly #signal: AbortSignal;
  readonly #versions = new Map<string, Promise<Version>>();

  constructor(client: RegistryClient, signal: AbortSignal) {
    this.#client = client;
    this.#signal = signal;
  }

  /** Those of every context. A registry that has no contexts takes the wildcard for a prefix, or refuses it. */
  async subjects(): Promise<string[]> {
    const list = (path: string) =>
      this.#client.list({ path, what: 'subjects' }, z.string(), String, this.#signal);
    const names = await list('/subjects').catch((error: unknown) => {
      throw isMissing(error) ? new ProblemError(notARegistry(this.#client.host, 'subjects')) : error;
    });
    const everywhere = await list('/subjects?subjectPrefix=%3A*%3A').catch((error: unknown) => {
      if (toProblem(error).retriable) throw error;
      return [];
    });
    return [...new Set([...names, ...everywhere])];
  }

  /** Many subjects' latest versions in few requests. Not every registry offers it, or gives all. */
  latestVersions(): Promise<Version[]> {
    const question = { path: '/schemas?latestOnly=true&subjectPrefix=%3A*%3A', what: 'schemas' };
    return this.#client.list(question, Version, (each) => `${each.version} ${each.subject}`, this.#signal);
  }

  versionNumbers(subject: string): Promise<number[]> {
    return this.#get({ path: `${pathOf(subject)}/versions`, what: `subject ${subject}` }, z.array(z.int()));
  }

  version(subject: string, version: number | 'latest'): Promise<Version> {
    const path = `${pathOf(subject)}/versions/${version}`;
    const what = version === 'latest' ? `subject ${subject}` : `version ${version} of ${subject}`;
    const asked =
      this.#versions.get(path) ?? this.#get({ path, what }, Version).then((found) => ({ ...found, subject }));
    this.#versions.set(path, asked);
    return asked;
  }

  /** The subject's own level, or without one the registry's. Null if it has none or will not say. */
  async compatibility(subject?: string): Promise<string | null> {
    const path = subject === undefined ? '/config' : pathOf(subject).replace('subjects', 'config');
    try {
      const config = await this.#get({ path, what: 'the compatibility level' }, Config);
      return config.compatibilityLevel ?? config.compatibility ?? null;
    } catch (error) {
      if (isMissing(error)) return null;
      throw error;
    }
  }

  /** The subject gives the context. A registry may refuse one that the schema is not registered under. */
  async byId(id: number, subject: string): Promise<SchemaBundle> {
    const ask = (hint: string) =>
      this.#get(
        { path: `/schemas/ids/${id}${hint && `?subject=${encodeURIComponent(hint)}`}`, what: `schema ${id}` },
        Schema,
      );
    const schema = await ask(subject).catch((error: unknown) => {
      if (!isMissing(error) && toProblem(error).code !== 'registry-denied') throw error;
      return ask(contextOf(subject));
    });
    return this.bundle({ ...schema, id, subject: schema.subject ?? subject });
  }

  async byGuid(guid: string): Promise<SchemaBundle> {
    const path = `/schemas/guids/${encodeURIComponent(guid)}`;
    return this.bundle({ ...(await this.#get({ path, what: `schema ${guid}` }, Schema)), guid });
  }

  async bundle(schema: Schema): Promise<SchemaBundle> {
    const { schemaType, metadata, id, guid } = schema;
    return {
      type:
        SCHEMA_TYPES.get(schemaType ?? 'AVRO') ??
        fail(
          'bad-schema',
          `The schema is of the type ${schemaType}, which Headwater cannot read.`,
          'Only Avro, Protobuf and JSON Schema are supported.',
        ),
      text: schema.schema,
      references: await gatherReferences(this.#referencesOf(schema)),
      ...(metadata?.tags && { pathTags: metadata.tags }),
      ...(id != null && { id }),
      ...(guid && { guid }),
    };
  }

  /** A subject with no context of its own is in that of the schema that refers to it. */
  #referencesOf({ references, subject: parent }: Schema): Reference[] {
    return (references ?? []).map(({ name, subject, version }) => ({
      name,
      load: async () => {
        const qualified = contextOf(subject) ? subject : contextOf(parent ?? '') + subject;
        const found = await this.version(qualified, version === -1 ? 'latest' : version);
        return { text: found.schema, references: this.#referencesOf(found) };
      },
    }));
  }

  #get<Shape extends z.ZodType>(question: Question, shape: Shape) {
    return this.#client.json(question, shape, this.#signal);
  }
}
