import { CommanderError, type Command } from 'commander';
import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProgram } from '../main/cli/program.ts';
import { scripts } from '../package.json';
import { ROOT } from '../scripts/setup/boot/paths.js';
import { readPolicy } from '../shared/policies/read-yaml.ts';
import { ServiceConfig } from '../shared/service/config.ts';
import { PAGES, readPage } from './support/manual.ts';

const pages = await Promise.all(PAGES.map(readPage));

const links = pages.flatMap(({ path, links }) =>
  links
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split('#');
      return { from: path, target: file ? join(dirname(path), file) : path, anchor };
    }),
);

test('every link leads to a file, and to a heading in it', () => {
  const leadsNowhere = ({ target, anchor }: (typeof links)[number]) =>
    !existsSync(join(ROOT, target)) ||
    (anchor && !pages.find(({ path }) => path === target)?.anchors.includes(anchor));
  expect(links.filter(leadsNowhere)).toEqual([]);
});

test('every page is in the README or the index of the reference, and every picture is shown', () => {
  const contents = ['README.md', join('docs', 'reference', 'README.md')];
  const listed = links.filter(({ from, target }) => contents.includes(from) || target.endsWith('.webp'));
  const files = globSync('docs/**/*.*', { cwd: ROOT });
  expect(files.filter((file) => !listed.some(({ target }) => target === file))).toEqual([]);
});

test('every npm script that is named exists', () => {
  const named = pages
    .flatMap(({ commands, spans }) => [...commands, ...spans])
    .flatMap((text) => /\bnpm run (?:-s )?([\w:-]+)/.exec(text)?.[1] ?? []);
  expect(named).toContain('demo');
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

const yamlBlocks = pages.flatMap(({ path, yamlBlocks }) =>
  yamlBlocks.map((text) => ({ path, text, value: parse(text) })),
);

test('every policy is one that Headwater takes', () => {
  const policies = yamlBlocks.filter(({ value }) => 'do' in value);
  expect(policies.map(({ text }) => readPolicy(text).definition.name)).toContain('analysts');
});

test('every config of the service is one that it takes', () => {
  // Policies and applications have a name, and the lists are for Prometheus and its exporter.
  const configs = yamlBlocks.filter(({ value }) => !('name' in value || Array.isArray(value)));
  const refusals = configs.flatMap(({ path, value }) => {
    const { error } = ServiceConfig.safeParse(value);
    return error ? { path, issues: error.issues } : [];
  });
  expect(configs.length).toBeGreaterThan(5);
  expect(refusals).toEqual([]);
});

const withSubcommands = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(withSubcommands),
];

const program = await createProgram(true);
for (const command of withSubcommands(program))
  command.configureOutput({ writeOut: () => {} }).action(() => {});

/** What the real command line makes of these arguments, short of running the command. */
function refusalOf(args: string[]): CommanderError | null {
  try {
    program.parse(args, { from: 'user' });
    return null;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? null : error;
  }
}

/** A shell's words, up to the first operator or comment. */
function wordsOf(text: string): string[] {
  const words = text.replaceAll('\\\n', '').match(/(?:'[^']*'|"[^"]*"|[^\s'")])+|\)/g) ?? [];
  const end = words.findIndex((word) => /^[|&<>#)]/.test(word));
  return (end < 0 ? words : words.slice(0, end)).map((word) => word.replace(/^(['"])(.*)\1$/s, '$2'));
}

const CALL = /(?:^|\$\(|&& |npm run -s )headwater(?: -- | )(.+)/s;

test.each([
  ['topics --no-such-flag', 'commander.unknownOption'],
  ['access no-such-command', 'commander.excessArguments'],
  ['tag orders', 'commander.missingArgument'],
])('the check of commands refuses "%s"', (line, code) => {
  expect(refusalOf(wordsOf(line))).toMatchObject({ code });
});

test('every headwater command in a shell block parses', () => {
  const calls = pages.flatMap(({ path, commands }) =>
    commands.flatMap((command) => {
      const [, line] = CALL.exec(command) ?? [];
      return line ? { path, line, refusal: refusalOf(wordsOf(line))?.message } : [];
    }),
  );
  expect(calls.length).toBeGreaterThan(100);
  expect(calls.filter(({ refusal }) => refusal)).toEqual([]);
});

test('every command and flag that a sentence names exists', () => {
  const names = program.commands.map((command) => command.name());
  const flags = withSubcommands(program).flatMap(({ options }) => options.map(({ long }) => long));
  /** A sentence may leave values out, or put a word in capitals for one. */
  const isFault = (refusal: CommanderError | null) => /unknown|excess/.test(refusal?.code ?? '');
  const isWrong = (span: string, path: string) => {
    const words = wordsOf(CALL.exec(span)?.[1] ?? span);
    const [first = ''] = words;
    if (/^--\w[\w-]+$/.test(first))
      // These pages give the flags of npm scripts.
      return !/performance|sandbox/.test(path) && ![...flags, '--help'].includes(first);
    return (span.startsWith('headwater ') || names.includes(first)) && isFault(refusalOf(words));
  };
  const wrong = pages.flatMap(({ path, spans }) =>
    spans.filter((span) => /\s|^--/.test(span) && isWrong(span, path)).map((span) => ({ path, span })),
  );
  expect(wrong).toEqual([]);
});
