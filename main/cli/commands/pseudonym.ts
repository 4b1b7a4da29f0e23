import { Option, type Command } from 'commander';
import type { KeyChoice } from '../../../shared/contract/copies.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { readPiped } from '../../engine/clusters/user-files.ts';
import { examples, withSession, type Session } from '../session.ts';

interface KeyOptions {
  new?: boolean;
  stdin?: boolean;
  file?: string;
  env?: string;
  replace?: boolean;
}

async function choiceOf({ file, env, stdin, ...options }: KeyOptions): Promise<KeyChoice | null> {
  if (file !== undefined) return { from: 'file', path: file };
  if (env !== undefined) return { from: 'env', variable: env };
  if (stdin) return { from: 'value', value: String(await readPiped('key')) };
  return options.new ? { from: 'new' } : null;
}

async function key({ call, out }: Session, options: KeyOptions): Promise<void> {
  const choice = await choiceOf(options);
  const status = await (choice
    ? call('pseudonyms.setKey', { key: choice, replace: options.replace })
    : call('pseudonyms.key', {}));
  if (!status) fail('no-key', 'This laptop has no pseudonym key.', 'Add --new, --file, --env or --stdin.');
  if (status.problem) throw new ProblemError(status.problem);
  out.result(status, [`The key ${status.fingerprint} is kept in ${status.keptIn}.`]);
}

async function token({ call, out }: Session, value: string): Promise<void> {
  const result = await call('pseudonyms.token', { value });
  out.result(result, [result.token]);
}

export function addPseudonymCommands(program: Command): void {
  const pseudonym = program
    .command('pseudonym')
    .description('choose the key for pseudonymised copies, or look a token up')
    .addHelpText(
      'after',
      examples('pseudonym key --new', 'pseudonym key --file team.key', 'pseudonym token ana@example.com'),
    );
  pseudonym
    .command('key')
    .description('show where the key is kept, or choose one')
    .addOption(
      new Option('--new', 'make one, and keep it in the keychain').conflicts(['stdin', 'file', 'env']),
    )
    .addOption(
      new Option('--stdin', 'read one from standard input into the keychain').conflicts(['file', 'env']),
    )
    .addOption(new Option('--file <path>', 'read it from this file each time').conflicts('env'))
    .option('--env <variable>', 'read it from this variable each time')
    .option('--replace', 'also if there is another; copies made with that one stop')
    .action(withSession(key));
  pseudonym
    .command('token <value>')
    .description('print what a value becomes in a copy')
    .action(withSession(token));
}
