import { z } from 'zod';
import { isSecret, scrub } from '../../../shared/connections/connector-secrets.ts';
import { formatSome } from '../../../shared/format.ts';
import { attempt, fail, ProblemError } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { askEndpoint, getJson, statusProblem } from '../endpoints/request.ts';
import { chooseEndpoint, listEndpoints, type SavedEndpoint } from '../endpoints/saved.ts';
import { cachedConnectors } from './cached.ts';

export type Config = Record<string, string>;

const ConfigShape = z.record(z.string(), z.string().nullable());
const State = z.object({ state: z.string() });
const Status = z.object({ connector: State, tasks: z.array(State.extend({ id: z.number() })) });
const Definitions = z.array(z.object({ name: z.string(), type: z.string().nullish() }));
const Validation = z.object({
  configs: z.array(
    z.object({ value: z.object({ name: z.string(), errors: z.array(z.string()) }).nullish() }),
  ),
});
const Complaint = z.object({ message: z.string() });

/** The named Connect, or the one that has the connector, or the only one. */
export function chooseConnect(
  context: Context,
  connection: Connection,
  name: string | undefined,
  connector?: string,
): SavedEndpoint {
  const all =
    name === undefined ? listEndpoints(context, connection) : [chooseEndpoint(context, connection, name)];
  const connects = all.filter(({ kind }) => kind === 'connect');
  const known = cachedConnectors(context.store, 'c.id = @key', { key: connection.key }).filter(
    (each) => each.name === connector,
  );
  const having = connects.filter((each) => known.some(({ endpoint }) => endpoint === each.name));
  const [only, other] = having.length > 0 ? having : connects;
  if (!only)
    fail(
      'unknown-endpoint',
      `${connection.name} has no such Kafka Connect.`,
      'Add one: headwater endpoint add connect URL',
    );
  if (other)
    fail(
      'bad-input',
      'There is more than one Kafka Connect.',
      `Choose with --endpoint: ${connects.map((each) => each.name).join(', ')}.`,
    );
  return only;
}

/** One Connect's REST API, as far as changing connectors needs it. */
export class ConnectClient {
  readonly #context: Context;
  readonly #endpoint: SavedEndpoint;

  constructor(context: Context, endpoint: SavedEndpoint) {
    [this.#context, this.#endpoint] = [context, endpoint];
  }

  /** Null if there is no such connector. */
  async config(name: string): Promise<Config | null> {
    const found = await this.#find(`/connectors/${encodeURIComponent(name)}/config`, ConfigShape);
    return (
      found &&
      Object.fromEntries(
        Object.entries(found).filter((entry): entry is [string, string] => entry[1] !== null),
      )
    );
  }

  status(name: string) {
    return this.#find(`/connectors/${encodeURIComponent(name)}/status`, Status);
  }

  /** The names of those settings that hold a secret in any of the configs. Connect before 3.2 declares none. */
  async secretsIn(...configs: Config[]): Promise<Set<string>> {
    const plugins = new Set(configs.flatMap((config) => config['connector.class'] ?? []));
    const typed = new Set<string>();
    for (const plugin of plugins)
      for (const { name, type } of (await this.#find(
        `/connector-plugins/${encodeURIComponent(plugin)}/config`,
        Definitions,
      )) ?? [])
        if (type === 'PASSWORD') typed.add(name);
    return new Set(
      configs.flatMap((config) =>
        Object.entries(config).flatMap(([name, value]) => (isSecret(name, value, typed) ? name : [])),
      ),
    );
  }

  async validate(config: Config, secrets: string[]): Promise<void> {
    const plugin =
      config['connector.class'] ?? fail('bad-input', 'The config names no plugin.', 'Set connector.class.');
    const answer = await this.send(
      'PUT',
      `/connector-plugins/${encodeURIComponent(plugin)}/config/validate`,
      config,
      secrets,
    );
    const parsed =
      Validation.safeParse(answer).data ??
      fail('endpoint-unexpected', 'Connect did not answer with a validation.', 'Look at its log.');
    // A setting's later errors follow from its first.
    const errors = parsed.configs.flatMap(
      ({ value }) =>
        value?.errors
          .slice(0, 1)
          .map((error) => `${value.name}: ${scrub(error, secrets).replace(/\.$/, '')}`) ?? [],
    );
    if (errors.length > 0)
      fail(
        'invalid-connector',
        `Connect finds fault with the config. ${formatSome(errors, 6)}.`,
        'Correct those settings.',
      );
  }

  /** `secrets` are kept out of any complaint. */
  async send(
    method: 'PUT' | 'POST' | 'DELETE',
    path: string,
    body?: object,
    secrets: string[] = [],
  ): Promise<unknown> {
    const { status, json, who } = await askEndpoint(
      this.#context,
      this.#endpoint,
      { method, path, body },
      this.#context.closing,
    );
    if (status >= 200 && status < 300) return json;
    const complaint = Complaint.safeParse(json).data?.message;
    if ((status === 400 || status === 500) && complaint) {
      // The list of every plugin that it has would bury the cause.
      const cause = scrub(complaint, secrets)
        .replace(/, available connectors are:.*/s, '')
        .slice(0, 600);
      if (!/timed? ?out/i.test(cause))
        fail(
          'invalid-connector',
          `${who} refused: ${cause.trimEnd().replace(/\.?$/, '.')}`,
          'Correct what it names.',
        );
    }
    throw new ProblemError(statusProblem(who, status, this.#endpoint.login !== null));
  }

  async #find<Shape extends z.ZodType>(path: string, shape: Shape): Promise<z.output<Shape> | null> {
    const reply = await attempt(() =>
      getJson(this.#context, this.#endpoint, path, shape, this.#context.closing),
    );
    if (reply.ok) return reply.value;
    if (reply.problem.code === 'endpoint-not-found') return null;
    throw new ProblemError(reply.problem);
  }
}

export const noSuchConnector = (name: string): never =>
  fail(
    'not-found',
    `There is no connector named ${name}.`,
    'Check the spelling with `headwater connectors`.',
  );
