import { CommanderError } from 'commander';
import { problem, toProblem } from '../../shared/problem.ts';
import { endOnClosedPipe } from './closed-pipe.ts';
import { Output } from './output.ts';
import { createProgram, withSchemaVersionFlag } from './program.ts';
import { Exit } from './session.ts';

const USAGE_CODES = ['bad-input', 'bad-address', 'bad-sql', 'which-cluster', 'usage'];

const json = process.argv.includes('--json');

const program = await createProgram(json, process.argv);

endOnClosedPipe(json);

try {
  await program.parseAsync(withSchemaVersionFlag(program, process.argv));
} catch (error) {
  const out = new Output(json);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.DONE : Exit.USAGE;
    if (error.exitCode !== 0) {
      const message =
        error.code === 'commander.help' ? 'No command given.' : error.message.replace(/^error: /, '');
      const dash =
        error.code === 'commander.unknownOption'
          ? ' Put -- before a name or value that starts with a dash.'
          : '';
      out.problem(
        problem('usage', message.replaceAll('\n', ' '), `Add --help to see the usage and examples.${dash}`),
      );
    }
  } else {
    const failure = toProblem(error);
    out.problem(failure);
    process.exitCode = USAGE_CODES.includes(failure.code) ? Exit.USAGE : Exit.FAILED;
  }
}
