import { Command } from 'commander';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRecording } from '../../scripts/demo/recording.ts';
import { openCli } from '../../tests/support/cli.ts';
import { scratchDir } from '../../tests/support/scratch.ts';
import { COMMAND_MODULES } from './command-modules.ts';
import { createProgram } from './program.ts';

test('each module is listed with exactly the commands that it adds', async () => {
  for (const [names, load] of Object.values(COMMAND_MODULES).flat()) {
    const program = new Command();
    (await load())(program);
    expect(program.commands.flatMap((each) => [each.name(), ...each.aliases()]).join(' ')).toBe(names);
  }
});

test.each([
  ['--version', []],
  ['lag --help', ['lag']],
  ['--cluster topics --json lag', ['lag']],
  ['--cluster=prod -y lag', ['lag']],
  ...['', '--help', '--help lag', 'help lag', 'lga'].map((line) => [line, 'all']),
] as [string, string[] | 'all'][])('"%s" has the commands: %s', async (line, expected) => {
  const namesOf = ({ commands }: Command) => commands.map((command) => command.name());
  const program = await createProgram(false, ['node', 'headwater', ...line.split(' ').filter(Boolean)]);
  expect(namesOf(program)).toEqual(expected === 'all' ? namesOf(await createProgram(false)) : expected);
});

/** Text that only one part of the built program has. */
const MARKS = {
  contract: '"topics.list": {',
  otherCapabilities: 'There is no application named',
  otherCommands: 'function addPolicyCommands',
  yaml: 'YAMLParseError',
};

/** Which of those parts a real run loads. */
async function partsLoadedBy(...args: string[]): Promise<string[]> {
  const dataDir = scratchDir();
  loadRecording(dataDir);
  const log = join(dataDir, 'loaded.txt');
  const spy = `import { registerHooks } from 'node:module'; import { appendFileSync } from 'node:fs';
    registerHooks({ load: (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + '\\n'), next(url, context)) });`;
  const cli = openCli(dataDir, { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(spy)}` });
  expect(await cli.run(...args)).toMatchObject({ code: 0 });
  const files = readFileSync(log, 'utf8').match(/^file:.*\/dist\/main\/.*/gm) ?? [];
  const code = files.map((url) => readFileSync(new URL(url), 'utf8')).join('');
  return Object.entries(MARKS).flatMap(([part, mark]) => (code.includes(mark) ? part : []));
}

test('a run loads only what its command needs', async () => {
  const lines = ['--version', 'topics', 'search orders', 'policy list'];
  expect(await Promise.all(lines.map((line) => partsLoadedBy(...line.split(' '))))).toEqual([
    [],
    ['contract'],
    ['contract'],
    ['contract', 'otherCapabilities', 'otherCommands', 'yaml'],
  ]);
});
