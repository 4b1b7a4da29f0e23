import { Option, type Command } from 'commander';
import { describeAcl, patternOf } from '../../../shared/wording/acl.ts';
import {
  ACL_FORMATS,
  CLUSTER_RESOURCE,
  ROLES,
  type AclFormat,
  type Workload,
} from '../../../shared/contract/access.ts';
import { fail } from '../../../shared/problem.ts';
import { collect, examples, withSession, type Session } from '../session.ts';
import { changeAction, freshCluster, planAndApply, withChangeFlags, type ChangeOptions } from './change.ts';

export const typeOption = () =>
  new Option('--type <type>', 'topic, group, cluster or transactional-id').default('topic');

/** The cluster needs no name. */
export const resourceOf = (type: string, name: string | undefined) => ({
  resourceType: type,
  resourceName:
    type.toLowerCase() === 'cluster'
      ? CLUSTER_RESOURCE
      : (name ?? fail('bad-input', `The ${type}'s name is missing.`, 'Give it after the operation.')),
});

type RuleArgs = [
  principal: string,
  operations: string,
  name: string | undefined,
  options: { type: string; deny?: boolean; host?: string },
];

function rulesOf(...[principal, operations, name, { type, deny, host }]: RuleArgs) {
  const { resourceType, resourceName } = resourceOf(type, name);
  return operations.split(',').map((operation) => ({
    principal,
    operation,
    resourceType,
    ...patternOf(resourceName),
    host,
    permission: deny ? 'DENY' : 'ALLOW',
  }));
}

type GenerateOptions = ChangeOptions &
  Partial<Pick<Workload, 'role' | 'principal' | 'host' | 'name' | 'exactlyOnce'>> &
  Partial<Record<'read' | 'write' | 'group' | 'transactionalId', string[]>> & {
    app?: string;
    format?: AclFormat;
    apply?: boolean;
  };

async function generated(session: Session, options: GenerateOptions) {
  const { app, role, principal, host, name, exactlyOnce } = options;
  if (app !== undefined)
    return session.call('access.generateForApp', { cluster: await freshCluster(session), app, principal });
  if (role === undefined || principal === undefined)
    fail('bad-input', 'It is not clear whose rights to work out.', 'Give --app, or --role and --principal.');
  const lists = {
    reads: options.read,
    writes: options.write,
    groups: options.group,
    transactionalIds: options.transactionalId,
  };
  return session.call('access.generate', { role, principal, host, name, exactlyOnce, ...lists });
}

async function generate(session: Session, options: GenerateOptions): Promise<void> {
  const { out, call } = session;
  const { acls, notes } = await generated(session, options);
  for (const note of notes) out.note(note);
  if (options.apply) return planAndApply(session, { kind: 'acls', create: acls }, options);
  if (!options.format) return out.list(acls, [{ header: 'ACL', cell: describeAcl }], '');
  const text = await call('access.export', { acls, format: options.format });
  if (out.json) out.result({ format: options.format, text, notes }, []);
  else out.document(text);
}

export function addAclCommands(program: Command, access: Command): void {
  const acl = program.command('acl').description('create and delete ACLs');
  const ruleCommand = (name: string, description: string) =>
    acl
      .command(`${name} <principal> <operations> [resource]`)
      .description(`${description}; a resource that ends in * is a prefix`)
      .addOption(typeOption())
      .option('--deny', 'a DENY, and not an ALLOW')
      .option('--host <ip>', 'from this address (default: any)')
      .addHelpText(
        'after',
        examples(
          `acl ${name} billing read,describe 'orders.*' --yes`,
          `acl ${name} billing read billing --type group --yes`,
        ),
      );
  changeAction(ruleCommand('add', 'create ACLs'), (...args: RuleArgs) => ({
    kind: 'acls',
    create: rulesOf(...args),
  }));
  changeAction(ruleCommand('remove', 'delete exactly these ACLs'), (...args: RuleArgs) => ({
    kind: 'acls',
    remove: rulesOf(...args),
  }));

  changeAction(
    access
      .command('block <principal> <topic>')
      .description('deny a principal a topic, in an emergency; `changes undo` lifts it')
      .addOption(new Option('--only <operation>', 'leave it the other').choices(['read', 'write'])),
    (principal: string, topic: string, { only }: { only?: string }) => ({
      kind: 'block',
      principal,
      topic,
      operations: only ? [only === 'read' ? 'READ' : 'WRITE'] : undefined,
    }),
  );
  withChangeFlags(access.command('generate'))
    .description('work out the least ACLs that a client needs; a name that ends in * is a prefix')
    .addOption(
      new Option('--app <name>', 'from what the catalog knows of this application').conflicts([
        'role',
        'read',
        'write',
        'group',
        'transactionalId',
        'name',
        'exactlyOnce',
        'host',
      ]),
    )
    .addOption(new Option('--role <role>', 'the kind of client').choices(ROLES))
    .option('--principal <name>', 'who it logs in as')
    .option('--read <topic>', 'may be repeated', collect)
    .option('--write <topic>', 'may be repeated', collect)
    .option('--group <name>', "its group, or for a source connector the workers'", collect)
    .option('--transactional-id <id>', 'may be repeated', collect)
    .option('--name <name>', "the application.id, or the connector's name")
    .option('--exactly-once', 'it uses transactions')
    .option('--host <ip>', 'from this address alone')
    .addOption(new Option('--format <format>', 'print them for another tool').choices(ACL_FORMATS))
    .addOption(new Option('--apply', 'plan to create them, and with --yes do').conflicts('format'))
    .addHelpText(
      'after',
      examples(
        'access generate --app billing --format terraform',
        'access generate --role consumer --principal billing --read orders --group billing --apply --yes',
      ),
    )
    .action(withSession(generate));
}
