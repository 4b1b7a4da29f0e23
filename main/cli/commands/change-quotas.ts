import type { Command } from 'commander';
import { QuotaPart, type QuotaEntity } from '../../../shared/contract/changes.ts';
import { parseLimit } from '../../../shared/wording/quota.ts';
import { examples } from '../session.ts';
import { changeAction, pairsOf } from './change.ts';

type EntityOptions = Partial<
  Record<QuotaPart, string> & Record<'defaultUser' | 'defaultClientId' | 'defaultIp', boolean>
>;

const withEntity = (command: Command) =>
  command
    .option('--user <name>', 'with or without User:')
    .option('--client-id <id>', 'as the client sends it')
    .option('--ip <address>', 'for connection_creation_rate')
    .option('--default-user', 'each user that has no closer rule')
    .option('--default-client-id', 'each client id that has no closer rule')
    .option('--default-ip', 'each address that has no rule');

/** `<default>` is how the list of quotas, and Kafka's own tools, show a default. */
function entityOf({
  user,
  clientId,
  ip,
  defaultUser,
  defaultClientId,
  defaultIp,
}: EntityOptions): Partial<QuotaEntity> {
  const names = { user, clientId, ip };
  const flags = { user: defaultUser, clientId: defaultClientId, ip: defaultIp };
  const defaults = QuotaPart.options.filter((part) => flags[part] || names[part] === '<default>');
  return { ...names, defaults };
}

export function addQuotaChangeCommands(quota: Command): void {
  changeAction(
    withEntity(quota.command('set <key=value...>'))
      .description('set these limits of one rule, and no other')
      .addHelpText(
        'after',
        examples(
          'quota set --user billing producer_byte_rate=1MiB --yes',
          'quota set --default-client-id request_percentage=200',
        ),
      ),
    (pairs: string[], options: EntityOptions) => ({
      kind: 'quota-set',
      entity: entityOf(options),
      values: Object.fromEntries(pairsOf(pairs).map(([key, value]) => [key, parseLimit(key, value)])),
    }),
  );
  changeAction(
    withEntity(quota.command('delete [key...]')).description('delete some limits of a rule, or all'),
    (keys: string[], options: EntityOptions) =>
      keys.length > 0
        ? {
            kind: 'quota-set',
            entity: entityOf(options),
            values: Object.fromEntries(keys.map((key) => [key, null])),
          }
        : { kind: 'quota-delete', entity: entityOf(options) },
  );
}
