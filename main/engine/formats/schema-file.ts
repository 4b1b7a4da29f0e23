import { existsSync, readdirSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { SchemaFile } from '../../../shared/contract/decoding.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { absolutePath, decodeText, readUserFile } from '../clusters/user-files.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { parseAvro } from './avro/schema.ts';
import { SchemaError } from './codec.ts';
import { reasonOf } from './cursor.ts';
import { faultyLine } from './exact-json.ts';
import { findMessage, importsOf, isBuiltIn, parseProtobuf } from './protobuf/schema.ts';
import type { LocalSchema } from './types.ts';

const MAX_SIBLINGS = 2000;

const readText = (path: string) => decodeText(readUserFile(path, 'schema file')).replace(/\r(?!\n)/g, '\n');

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

interface Source {
  path: string;
  text: string;
}

/** The file itself under `undefined`, and each reference under its name, after those that it needs. */
type Sources = Map<string | undefined, Source>;

const bundleOf = (type: SchemaBundle['type'], sources: Sources): SchemaBundle => ({
  type,
  text: sources.get(undefined)?.text ?? '',
  references: [...sources].flatMap(([name, { text }]) => (name === undefined ? [] : { name, text })),
});

/** An import's path starts at its project's root, which is the file's folder or one above it. */
function addImports(sources: Sources, { path, text }: Source, roots: string[], name?: string): void {
  for (const imported of importsOf(text, name)) {
    if (isBuiltIn(imported) || sources.has(imported) || extname(imported) !== '.proto') continue;
    const found = [...roots, ...foldersAbove(path)].map((root) => join(root, imported)).find(existsSync);
    if (!found || [...sources.values()].some((source) => source.path === found)) continue;
    const source = { path: found, text: readText(found) };
    sources.set(imported, source);
    addImports(sources, source, roots, imported);
    sources.delete(imported);
    sources.set(imported, source);
  }
}

function avroFilesIn(folder: string): Source[] {
  try {
    const names = readdirSync(folder).filter((name) => /\.avsc$/i.test(name));
    return names.slice(0, MAX_SIBLINGS).flatMap((name) => {
      const path = join(folder, name);
      return existsSync(path) ? { path, text: readText(path) } : [];
    });
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    fail('file-unreadable', `Cannot list the folder ${folder}.`, 'Correct the import root.');
  }
}

function mentions({ text }: Source, name: string): boolean {
  const short = name.slice(name.lastIndexOf('.') + 1);
  return [...text.matchAll(/"name"\s*:\s*"([^"]+)"/g)].some(([, found]) => found === name || found === short);
}

/** Avro has no imports: a type that is used and not defined is looked for in the files nearby. */
function addNamedTypes(sources: Sources, main: Source, roots: string[]): void {
  let nearby: Source[] | undefined;
  const tried = new Set([main.path]);

  function resolve(source: Source, name?: string): Set<string> {
    for (;;) {
      const { references } = bundleOf('avro', sources);
      try {
        return new Set(parseAvro({ text: source.text, references }).named.keys());
      } catch (error) {
        if (!(error instanceof SchemaError)) throw error;
        if (error.missing && find(error.missing)) continue;
        throw new FileError(name === undefined ? main : source, error);
      }
    }
  }

  function find(name: string): boolean {
    nearby ??= [...roots, dirname(main.path)].flatMap(avroFilesIn);
    for (const candidate of nearby) {
      if (tried.has(candidate.path) || !mentions(candidate, name)) continue;
      tried.add(candidate.path);
      if (resolve(candidate, name).has(name)) return Boolean(sources.set(name, candidate));
      tried.delete(candidate.path);
    }
    return false;
  }

  resolve(main);
}

function lineOf({ text }: Source, { line, near }: SchemaError): number | undefined {
  if (line || !near) return line;
  const index = text.split('\n').findIndex((each) => each.split(/[^\w.]+/).includes(near));
  return index < 0 ? undefined : index + 1;
}

class FileError extends ProblemError {
  constructor(source: Source, error: SchemaError) {
    const line = lineOf(source, error);
    super({
      code: 'bad-schema-file',
      message: `Cannot use ${source.path}${line ? `, line ${line}` : ''}: ${error.message}.`,
      remedy: error.missing
        ? 'Put the file that defines the type beside it, or add its folder as an import root.'
        : 'Correct the file, or choose another.',
      retriable: false,
    });
  }
}

function typeOf({ path, text }: Source): SchemaBundle['type'] {
  const ending = extname(path).toLowerCase();
  if (ending === '.proto') return 'protobuf';
  if (ending !== '.avsc' && /"\$schema"\s*:|"type"\s*:\s*"object"/.test(text)) return 'json-schema';
  if (ending === '.avsc' || /^\s*[[{"]/.test(text)) return 'avro';
  fail(
    'bad-schema-file',
    `${path} is neither a .proto file, an .avsc file nor a JSON Schema.`,
    'Choose one of those.',
  );
}

function assertJson(source: Source): void {
  try {
    JSON.parse(source.text);
  } catch {
    fail(
      'bad-schema-file',
      `Cannot use ${source.path}, line ${faultyLine(source.text)}: it is not JSON.`,
      'Correct the file, or choose another.',
    );
  }
}

/** Reads a schema with all that it refers to, and proves that it can be used. */
export function loadSchemaFile(
  choice: SchemaFile & { message?: string },
): LocalSchema & { messages: string[] } {
  const file = absolutePath(choice.schemaFile);
  const roots = (choice.importRoots ?? []).map((root) => absolutePath(root));
  const main = { path: file, text: readText(file) };
  const type = typeOf(main);
  const sources: Sources = new Map([[undefined, main]]);
  try {
    if (type !== 'protobuf') {
      if (choice.message)
        fail(
          'bad-input',
          `${file} is ${type === 'avro' ? 'an Avro schema' : 'a JSON Schema'}, which has no messages.`,
          'Leave the message out.',
        );
      if (type === 'avro') addNamedTypes(sources, main, roots);
      else assertJson(main);
      return { file, bundle: bundleOf(type, sources), messages: [] };
    }
    addImports(sources, main, roots);
    const bundle = bundleOf(type, sources);
    const declared = parseProtobuf(bundle);
    const messages = declared.map(({ message }) => message.name);
    if (choice.message === undefined) return { file, bundle, messages };
    const { message } =
      findMessage(declared, choice.message) ??
      fail(
        'bad-schema-file',
        `${file} has no message ${choice.message}.`,
        `Choose one of ${messages.join(', ')}.`,
      );
    return { file, bundle, messages, message: message.name };
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const fault = error instanceof SchemaError ? error : new SchemaError(reasonOf(error));
    const named = fault.reference === undefined ? undefined : sources.get(fault.reference);
    const holding = [...sources.values()].find((source) => !fault.line && lineOf(source, fault));
    throw new FileError(named ?? holding ?? main, fault);
  }
}
