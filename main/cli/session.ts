import type { Command } from 'commander';
import { createInterface } from 'node:readline/promises';
import type { Input, MethodName, Output as Result } from '../../shared/contract/index.ts';
import { printable } from '../../shared/printable.ts';
import { fail, unwrap, type Problem } from '../../shared/problem.ts';
import { resolveDataDir } from '../engine/data-dir.ts';
import type { Engine } from '../engine/index.ts';
import { Output } from './output.ts';
import { recoverRequestLogs } from './recover.ts';

export const Exit = { DONE: 0, FAILED: 1, USAGE: 2, FOUND: 3 } as const;

/** What a command works with. */
export interface Session {
  engine: Engine;
  /** Calls the engine, and throws the problem if it fails. */
  call<Name extends MethodName>(name: Name, input: Input<Name>): Promise<Result<Name>>;
  out: Output;
  /** The value of --cluster. */
  cluster: string | undefined;
  /** Whether --yes was given. */
  yes: boolean;
  /** Returns if the user agrees or gave --yes, and throws otherwise. */
  confirm(question: string): Promise<void>;
}

interface GlobalOptions {
  dataDir?: string;
  cluster?: string;
  json?: boolean;
  yes?: boolean;
}

async function ask(question: string): Promise<void> {
  if (!process.stdin.isTTY) fail('unconfirmed', `Not confirmed: ${question}`, 'Add --yes to confirm.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${printable(question)} [y/N] `).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim()))
    fail('unconfirmed', 'Nothing was changed.', 'Answer y, or add --yes.');
}

/**
 * Wraps a command's action: opens the engine, passes commander's arguments and options on, and closes it.
 * The action may return an exit code.
 */
export function withSession<Args extends unknown[]>(
  action: (session: Session, ...args: Args) => Promise<number | undefined> | Promise<void>,
) {
  return async function (this: Command, ...args: unknown[]): Promise<void> {
    const options = this.optsWithGlobals<GlobalOptions>();
    // Loaded late, so that --help and usage errors do not pay for it.
    const { openEngineOnDemand } = await import('../engine/on-demand.ts');
    const engine = openEngineOnDemand(resolveDataDir(options.dataDir));
    const session: Session = {
      engine,
      call: async (name, input) => unwrap(await engine.call(name, input)),
      out: new Output(options.json ?? false),
      cluster: options.cluster,
      yes: options.yes ?? false,
      confirm: async (question) => (options.yes ? undefined : ask(question)),
    };
    const warnings = new Map<string, Problem>();
    function warn(problem: Problem): void {
      if (warnings.has(problem.message)) return;
      warnings.set(problem.message, problem);
      if (!options.json) session.out.problem(problem, 'warning');
    }
    engine.subscribe((event) => event.type === 'warning' && warn(event.problem));
    try {
      (await recoverRequestLogs(engine)).forEach(warn);
      process.exitCode = (await action(session, ...(args as Args))) ?? Exit.DONE;
      // Late, so that a script finds nothing but the error on standard error when the command fails.
      if (options.json) for (const warning of warnings.values()) session.out.problem(warning, 'warning');
    } finally {
      await engine.close();
    }
  };
}

/** Help text with examples, for `addHelpText('after', …)`. */
export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  headwater ${line}`).join('\n')}`;

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const ENTITY_HELP = `
An entity is a topic's name, TOPIC#value.path, an id such as kafka://…, or one of
group: principal: app: team: term: policy: tag: rule: environment: store: followed by a name.
In a store: table:STORE/SCHEMA.TABLE or index:STORE/INDEX, with #COLUMN for one field.
`;
