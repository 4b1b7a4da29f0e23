import { APP_FIELDS, type Collision, type Tie } from '../contract/apps.ts';
import { claimOf, type ClaimKind } from './evidence-fields.ts';

/** The list of a registration that holds each kind of claim. */
export const CLAIM_LISTS = {
  group: 'groups',
  principal: 'principals',
  clientId: 'clientIds',
  transactionalId: 'transactionalIds',
} as const satisfies Record<ClaimKind, string>;

export const TIE_WORDS: Record<Tie['kind'], string> = {
  group: 'group',
  principal: 'principal',
  clientId: 'client id',
  transactionalId: 'transactional id',
  output: 'output',
};

/** The members that files listed, which the next file may remove. */
export const LISTED_FIELD = 'listed';

/** Its value is `{name, intervalMs}`. */
export const RUNNER_PREFIX = 'runner:';
export const runnerOf = (field: string): string | null =>
  field.startsWith(RUNNER_PREFIX) ? field.slice(RUNNER_PREFIX.length) : null;

/** Fields that an application's page shows in its own way. */
export const isCatalogField = (field: string): boolean =>
  [...APP_FIELDS, LISTED_FIELD, 'exists'].includes(field) ||
  field.startsWith('edge:') ||
  claimOf(field) !== null ||
  runnerOf(field) !== null;

export const DEFAULT_INTERVAL_MS = 30_000;
export const MIN_INTERVAL_MS = 1000;

export const describeCollision = ({ app, kind, name, rival, rivalName }: Collision): string =>
  `${app} claims the ${TIE_WORDS[kind]} ${name}, and ${rival} claims ${rivalName === name ? 'it too' : rivalName}.`;

export const collisionVerdict = ({ kind, name, rivalName }: Collision): string =>
  name === rivalName || kind === 'principal'
    ? 'Neither is named for what both claim.'
    : 'The more exact claim holds.';
