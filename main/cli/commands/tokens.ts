import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { ROLES, type Role } from '../../../shared/contract/tokens.ts';
import { ROLE_HELP } from '../../../shared/tokens.ts';
import { collect, examples, withSession, type Session } from '../session.ts';

interface PlaceOptions {
  config?: string;
  tokensFile?: string;
}

interface CreateOptions extends PlaceOptions {
  role: Role;
  expires?: string;
  bar?: string[];
}

/** The workspace and the file that the service would use with this config. */
async function placeOf({ engine, call, cluster, out }: Session, options: PlaceOptions) {
  let path = options.tokensFile;
  if (options.config !== undefined) {
    const { loadConfig } = await import('../../service/config-file.ts');
    const { addMissingConnections } = await import('../../service/declared-clusters.ts');
    const loaded = loadConfig(options.config);
    for (const note of await addMissingConnections(engine, loaded)) out.note(note);
    path ??= loaded.config.tokensFile;
  } else if ((await call('clusters.list', {})).length === 0) await call('tokens.restoreConnections', {});
  return { path, cluster, file: path && engine.issueTicket({ access: 'write', path }) };
}

async function create(session: Session, name: string, options: CreateOptions): Promise<void> {
  const { call, out, cluster } = session;
  const { path, ...place } = await placeOf(session, options);
  const connection = await call('clusters.get', { cluster });
  const host = await call('clusters.get', { cluster: connection.governanceCluster ?? connection.name });
  // The first contact tells which workspace this is. If it fails, the address stands for it.
  if (host.clusterId === null) await call('governance.exchange', { cluster: connection.name });
  const { role, expires, bar: barredTags } = options;
  const made = await call('tokens.create', { ...place, name, role, expires, barredTags });
  out.result(made, [made.token]);
  if (made.workspace.clusterId === null)
    out.note(
      `${host.name} has not been reached yet, so the token holds for the cluster at ${host.bootstrap.join(',')}.`,
    );
  out.note(
    `${made.name} is ${role === 'viewer' ? 'a' : 'an'} ${role} of ${made.cluster}${made.expiresAt ? ` until ${made.expiresAt}` : ''}. Copy the token now: only its hash is kept.`,
  );
}

async function list(session: Session, options: PlaceOptions): Promise<void> {
  const { path, ...place } = await placeOf(session, options);
  session.out.list(
    await session.call('tokens.list', place),
    [
      { header: 'NAME', cell: ({ name }) => name },
      { header: 'ROLE', cell: ({ role }) => role },
      { header: 'CLUSTER', cell: ({ cluster }) => cluster ?? 'none here' },
      { header: 'WORKSPACE', cell: ({ workspace }) => workspace.topic },
      { header: 'STATE', cell: ({ state }) => state },
      { header: 'EXPIRES', cell: ({ expiresAt }) => expiresAt ?? 'never' },
      { header: 'BARRED FROM', cell: ({ barredTags }) => barredTags.join(', ') || '-' },
    ],
    path
      ? `There is no token in ${path}${existsSync(path) ? '' : ', which does not exist'}.`
      : 'There is no token in this data folder. Make one: headwater token create NAME --role editor',
  );
}

async function revoke(session: Session, name: string, options: PlaceOptions): Promise<void> {
  const { path, ...place } = await placeOf(session, options);
  const revoked = await session.call('tokens.revoke', { ...place, name });
  session.out.result(revoked, [`Revoked ${revoked.name}.`]);
}

export function addTokenCommands(program: Command): void {
  const token = program
    .command('token')
    .description("create, list and revoke the service's tokens")
    .addHelpText('after', examples('token create ci --role editor', 'token list', 'token revoke ci'));
  const subcommand = (usage: string) =>
    token
      .command(usage)
      .option('--config <file>', "the service's config, for its clusters and its tokensFile")
      .option('--tokens-file <file>', 'another file than tokens.json in the data folder');

  subcommand('create <name>')
    .description('make a token for one workspace, and show it once')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
    .option('--expires <when>', 'a span such as 90d, or a time (default: never)')
    .option('--bar <tag>', 'hide the entities with this tag from it; may be repeated', collect)
    .addHelpText(
      'after',
      `\nRoles:\n${ROLES.map((role) => `  ${role.padEnd(8)}${ROLE_HELP[role]}`).join('\n')}`,
    )
    .addHelpText(
      'after',
      examples(
        'token create ci --role editor',
        'token create partner --role viewer --expires 90d --bar PII --bar restricted',
        '--cluster prod token create platform --role admin --config headwater.yaml',
      ),
    )
    .action(withSession(create));

  subcommand('list')
    .description('list the tokens, without their secrets')
    .addHelpText('after', examples('token list', '--json --cluster prod token list'))
    .action(withSession(list));

  subcommand('revoke <name>')
    .description('end a token; a running service refuses it from its next request on')
    .addHelpText('after', examples('token revoke ci'))
    .action(withSession(revoke));
}
