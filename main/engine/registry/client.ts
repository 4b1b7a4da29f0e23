import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Tls, type RegistryOAuth } from '../../../shared/contract/clusters.ts';
import { attempt, fail, ProblemError, unwrap, type Problem } from '../../../shared/problem.ts';
import type { RegistrySettings } from '../clusters/registry-url.ts';
import { secretReader } from '../clusters/secrets/reader.ts';
import type { Vault } from '../clusters/secrets/vault.ts';
import { tunnelRoute } from '../clusters/tunnel/tunnels.ts';
import { parseAnswer } from '../endpoints/answers.ts';
import { basicLogin, bearerLogin, send, type HttpAnswer, type HttpRequest } from './http.ts';
import { requestToken, type Token } from './oauth.ts';
import { notARegistry, REGISTRY, statusProblem } from './problems.ts';

const TIMEOUT_MS = 10_000;
const MAX_RETRIES = 4;
const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 10_000;
/** Secrets are read again after this long, so that a rotated one is picked up. */
const ACCESS_LIFETIME_MS = 60_000;
const PAGE_SIZE = 1000;
const MAX_PAGES = 500;
const APICURIO_API = /\/apis\/(ccompat|registry)\/v\d+$/;

interface Access {
  headers: Record<string, string>;
  tls: HttpRequest['tls'];
  renewAtMs: number;
}

export interface Question {
  /** Below the Confluent API, or with `native` below Apicurio's `/apis/registry`. */
  path: string;
  /** The thing asked for, for errors. */
  what: string;
  native?: boolean;
}

function urlOf(base: string, { path, native }: Question): URL {
  if (native) return new URL(`${base.replace(APICURIO_API, '')}/apis/registry${path}`);
  // Apicurio's own serializers are configured with the address of its native API.
  return new URL(base.replace(/\/apis\/registry\/v\d+$/, '/apis/ccompat/v7') + path);
}

function pauseMs({ headers }: HttpAnswer, retries: number): number {
  const askedMs = Number(headers['retry-after'] ?? NaN) * 1000;
  return Math.min(askedMs >= 0 ? askedMs : FIRST_PAUSE_MS * 2 ** retries * (1 + Math.random()), MAX_PAUSE_MS);
}

/** Reads from one registry, at whichever of its addresses answers. It never writes. */
export class RegistryClient {
  readonly #settings: RegistrySettings;
  readonly #vault: Vault;
  readonly #timeoutMs: number;
  #bases: string[];
  #access: Promise<Access> | null = null;
  #token: Token | null = null;

  constructor(settings: RegistrySettings, vault: Vault, timeoutMs = TIMEOUT_MS) {
    this.#settings = settings;
    this.#vault = vault;
    this.#timeoutMs = timeoutMs;
    this.#bases = [settings.registryUrl ?? '', ...(settings.registryFallbacks ?? [])];
  }

  get host(): string {
    return new URL(this.#bases[0] ?? '').host;
  }

  async json<Shape extends z.ZodType>(question: Question, shape: Shape, signal: AbortSignal) {
    const parsed = shape.safeParse(parseAnswer((await this.ask(question, signal)).text));
    if (!parsed.success) throw new ProblemError(notARegistry(this.host, question.what));
    return parsed.data;
  }

  /** Some registries cut a list short silently and some ignore paging, so it ends at a page with nothing new. */
  async list<Item>(
    { path, what }: Question,
    shape: z.ZodType<Item>,
    keyOf: (item: Item) => string,
    signal: AbortSignal,
  ): Promise<Item[]> {
    const items = new Map<string, Item>();
    for (let pages = 0, offset = 0; pages < MAX_PAGES; pages++) {
      const paged = `${path}${path.includes('?') ? '&' : '?'}offset=${offset}&limit=${PAGE_SIZE}`;
      const page = await this.json({ path: paged, what }, z.array(shape), signal);
      const known = items.size;
      for (const item of page) items.set(keyOf(item), item);
      if (items.size === known) return [...items.values()];
      offset += page.length;
    }
    fail('registry-too-large', `${REGISTRY}'s list of ${what} does not end.`, 'Check its address.');
  }

  async ask(question: Question, signal: AbortSignal): Promise<HttpAnswer> {
    let failure: Problem | undefined;
    for (const base of this.#bases) {
      const reply = await attempt(() => this.#askAt(base, question, signal));
      signal.throwIfAborted();
      if (reply.ok || !['registry-unreachable', 'registry-tls'].includes(reply.problem.code)) {
        this.#bases = [base, ...this.#bases.filter((other) => other !== base)];
        return unwrap(reply);
      }
      failure ??= reply.problem;
    }
    throw new ProblemError(failure as Problem);
  }

  async #askAt(base: string, question: Question, signal: AbortSignal): Promise<HttpAnswer> {
    const url = urlOf(base, question);
    for (let retries = 0; ; retries++) {
      const used = this.#currentAccess();
      const { headers, tls, renewAtMs } = await used;
      const forget = () => this.#access === used && (this.#access = null);
      if (renewAtMs < Date.now() && retries === 0) {
        forget();
        continue;
      }
      const route = tunnelRoute(this.#settings.security, this.#vault);
      const answer = await send({
        url,
        party: REGISTRY,
        headers,
        tls,
        route,
        timeoutMs: this.#timeoutMs,
        signal,
      });
      const { status } = answer;
      if (status === 200) return answer;
      // The token may have been revoked, or the password rotated.
      if (status === 401 && forget() === null) this.#token = null;
      if (status === 401 && this.#settings.security.registryOAuth && retries === 0) continue;
      if (status !== 429 || retries === MAX_RETRIES)
        throw new ProblemError(statusProblem(url.host, status, question.what, 'authorization' in headers));
      await sleep(pauseMs(answer, retries), undefined, { signal });
    }
  }

  /** Shared by all requests, so that many at once cost one token. */
  #currentAccess(): Promise<Access> {
    return (this.#access ??= this.#openAccess().catch((error: unknown) => {
      this.#access = null;
      throw error;
    }));
  }

  async #openAccess(): Promise<Access> {
    const { registry, registryBearer, registryOAuth, registryTls } = this.#settings.security;
    const { config, text, secure } = secretReader(this.#vault);
    const isSecure = [...this.#bases, registryOAuth?.tokenUrl].some((url) => /^https:/i.test(url ?? ''));
    const tls = isSecure ? (await secure(registryTls ?? Tls.parse({}), 'registryTls')).tls : undefined;
    const { logicalCluster, identityPool } = registryOAuth ?? registryBearer ?? {};
    const headers: Record<string, string> = {
      accept: 'application/vnd.schemaregistry.v1+json, application/json, */*;q=0.5',
      'confluent-accept-unknown-properties': 'true',
      ...(logicalCluster && { 'target-sr-cluster': logicalCluster }),
      ...(identityPool && { 'confluent-identity-pool-id': identityPool }),
    };
    if (registryOAuth) {
      if (!this.#token || this.#token.renewAtMs < Date.now())
        this.#token = await this.#newToken(
          registryOAuth,
          await text(registryOAuth.secret, 'registryOAuth.secret'),
          tls,
        );
      headers.authorization = bearerLogin(this.#token.value, REGISTRY);
    } else if (registryBearer) {
      headers.authorization = bearerLogin(await text(registryBearer.token, 'registryBearer.token'), REGISTRY);
    } else if (registry) {
      const password = await text(registry.password, 'registry.password');
      const { username } =
        (registry.password.from === 'config' && (await config(registry.password.path)).registry) || registry;
      // A lone name before the @ of a URL is sent as a user with no password, as curl sends it.
      headers.authorization = username ? basicLogin(username, password) : basicLogin(password, '');
    }
    const renewAtMs = Math.min(Date.now() + ACCESS_LIFETIME_MS, this.#token?.renewAtMs ?? Infinity);
    return { headers, tls, renewAtMs };
  }

  /** The issuer may share the registry's private CA, or be a public service. */
  async #newToken(oauth: RegistryOAuth, secret: string, tls: HttpRequest['tls']): Promise<Token> {
    const { registryTls } = this.#settings.security;
    const request = (trust: HttpRequest['tls']) =>
      requestToken(oauth, secret, {
        tls: trust,
        route: tunnelRoute(this.#settings.security, this.#vault),
        timeoutMs: this.#timeoutMs,
        signal: new AbortController().signal,
      });
    const reply = await attempt(() => request(tls));
    if (reply.ok || reply.problem.code !== 'registry-tls' || !registryTls?.ca) return unwrap(reply);
    return request((await secretReader(this.#vault).secure(Tls.parse({}), 'registryTls')).tls);
  }
}
