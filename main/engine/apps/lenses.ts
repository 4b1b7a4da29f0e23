// Reads one application in the shape of Lenses' external apps, however its keys are spelled.
import type { Registration, RunnerSpec } from '../../../shared/contract/apps.ts';
import { isObject } from '../../../shared/json-object.ts';
import { fail } from '../../../shared/problem.ts';
import type { Warn } from './members.ts';

/** Case, separators and a plural make no difference. */
export const stem = (key: string): string =>
  key
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .replace(/s$/, '');

const TEXTS = {
  type: ['type', 'appType', 'applicationType'],
  version: ['version', 'appVersion'],
  deployment: ['deployment', 'deploymentType'],
  environment: ['environment', 'env', 'stage'],
  owner: ['owner', 'team'],
  description: ['description'],
};
const LISTS = {
  tags: ['tags'],
  inputs: ['inputs', 'inputTopics', 'reads', 'consumes'],
  outputs: ['outputs', 'outputTopics', 'writes', 'produces'],
  groups: ['groups', 'groupIds', 'consumerGroups', 'consumerGroupIds'],
  principals: ['principals', 'users', 'usernames', 'serviceAccounts'],
  clientIds: ['clientIds', 'clients'],
  transactionalIds: ['transactionalIds', 'transactionIds'],
};
const NAME = ['name', 'appName'];

/** Hands out the values of some objects by key, and remembers which keys nobody asked for. */
function keysOf(...objects: Record<string, unknown>[]) {
  let left = objects.flatMap((object) => Object.entries(object));
  return {
    take(spellings: string[]): unknown[] {
      const stems = spellings.map(stem);
      const { true: taken = [], false: rest = [] } = Object.groupBy(
        left,
        ([key]) => `${stems.includes(stem(key))}`,
      );
      left = rest;
      return taken.map(([, value]) => value);
    },
    warnOfRest(warn: Warn, where: string, known: string[]): void {
      const keys = left.map(([key]) => key).join(', ');
      if (keys)
        warn(`Unknown keys${where} were ignored: ${keys}.`, `The known ones are ${known.join(', ')}.`);
    },
  };
}

/** The parsers give numbers as their text, so that version 1.10 is not 1.1. */
function textOf(value: unknown, key: string): string {
  const inner = isObject(value) ? keysOf(value).take(['name', 'topic', 'id'])[0] : value;
  if (typeof inner === 'string' || typeof inner === 'boolean') return String(inner);
  fail(
    'bad-input',
    `${key} holds something that is not text and has no name.`,
    `Write it as text, or as {"name": "…"}.`,
  );
}

function single(values: unknown[], key: string): string | null | undefined {
  if (values.length === 0) return undefined;
  const texts = new Set(values.flat().flatMap((value) => (value === null ? [] : textOf(value, key))));
  if (texts.size > 1)
    fail('bad-input', `It has more than one ${key}: ${[...texts].join(', ')}.`, 'Keep one.');
  return [...texts][0] ?? null;
}

const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

/** Lenses does not state the unit. Nobody means 30 milliseconds or 30,000 seconds. */
function intervalOf(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*(ms|sec|s|min|m|h)?$/i.exec(text.trim()) ?? [];
  if (!amount)
    fail('bad-input', `The interval “${text}” is not a duration.`, 'Write it like 30s, 2m or 30000.');
  return Number(amount) * (unit ? (UNITS_MS[unit.toLowerCase()] ?? 1) : Number(amount) < 1000 ? 1000 : 1);
}

function runnerOf(value: unknown, warn: Warn): RunnerSpec {
  if (!isObject(value)) return { url: textOf(value, 'runners') };
  const keys = keysOf(value);
  const [url] = keys.take(['url', 'healthUrl', 'healthCheckUrl']);
  const name = single(keys.take(['name']), "runner's name");
  const interval = single(keys.take(['healthCheckInterval', 'interval']), 'interval');
  keys.warnOfRest(warn, ' of a runner', ['url', 'name', 'healthCheckInterval']);
  if (typeof url !== 'string')
    fail('bad-input', 'A runner has no url.', 'Give the address of its health check.');
  return { url, name, ...(interval && { intervalMs: intervalOf(interval) }) };
}

export function nameOf(entry: unknown): string | null {
  const [name] = isObject(entry) ? keysOf(entry).take(NAME) : [];
  return typeof name === 'string' ? name : null;
}

export function toRegistration(entry: unknown, warn: Warn): Registration {
  if (!isObject(entry))
    fail(
      'bad-input',
      'It is not an object with a name.',
      'Write it like {"name": "billing", "metadata": {"owner": "finance"}}.',
    );
  if (['asyncapi', 'apiVersion', 'schemaURL'].some((key) => key in entry) && nameOf(entry) === null)
    fail(
      'bad-input',
      'It is not in the Lenses shape.',
      'For AsyncAPI, Backstage and OpenLineage, use `headwater ingest FILE`.',
    );
  const keys = keysOf(entry, ...keysOf(entry).take(['metadata']).filter(isObject));
  if (!keys.take(['metadata']).every((each) => each === null || isObject(each)))
    fail('bad-input', 'Its metadata is not an object.', 'Write it like {"owner": "finance"}.');
  const name = single(keys.take(NAME), 'name');
  if (!name) fail('bad-input', 'It has no name.', 'Add one: "name": "billing".');

  const registration: Registration = { name };
  for (const key of Object.keys(TEXTS) as (keyof typeof TEXTS)[])
    registration[key] = single(keys.take(TEXTS[key]), key);
  for (const key of Object.keys(LISTS) as (keyof typeof LISTS)[]) {
    // A certificate's name has commas of its own.
    const items = (value: unknown) =>
      typeof value === 'string' && !value.includes('=') ? value.split(',') : value;
    const given = keys.take(LISTS[key]);
    if (given.length > 0)
      registration[key] = given.flatMap(items).flatMap((item) => (item === null ? [] : textOf(item, key)));
  }
  const runners = keys.take(['runners']);
  if (runners.length > 0)
    registration.runners = runners.flat().flatMap((each) => (each === null ? [] : runnerOf(each, warn)));
  keys.warnOfRest(warn, '', ['name', ...Object.keys(TEXTS), ...Object.keys(LISTS), 'runners']);
  return registration;
}
