import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from '../../../shared/problem.ts';
import { absolutePath } from '../clusters/user-files.ts';
import { fileReason } from '../file-reason.ts';
import { formSpecSource } from './forms.ts';
import Avro from './java/Avro.java?raw';
import Checks from './java/Checks.java?raw';
import Decoder from './java/Decoder.java?raw';
import Detect from './java/Detect.java?raw';
import Expression from './java/Expression.java?raw';
import Forms from './java/Forms.java?raw';
import Holds from './java/Holds.java?raw';
import Json from './java/Json.java?raw';
import LeftOut from './java/LeftOut.java?raw';
import Project from './java/Project.java?raw';
import Pseudonymise from './java/Pseudonymise.java?raw';
import Read from './java/Read.java?raw';
import RecordFunction from './java/RecordFunction.java?raw';
import Registry from './java/Registry.java?raw';
import Rule from './java/Rule.java?raw';
import Values from './java/Values.java?raw';

const SOURCES = {
  Avro,
  Checks,
  Decoder,
  Detect,
  Expression,
  Forms,
  Holds,
  Json,
  LeftOut,
  Project,
  Pseudonymise,
  Read,
  RecordFunction,
  Registry,
  Rule,
  Values,
};

/** Writes the functions' sources, which are the same for every job, and any scripts. Returns the files' paths. */
export function writeFunctions(folder: string, scripts: Record<string, string>): string[] {
  const root = absolutePath(folder);
  const files = [
    ...Object.entries(scripts).map(([name, text]) => ({ path: join(root, `${name}.sql`), text })),
    ...Object.entries({ ...SOURCES, FormSpec: formSpecSource() }).map(([name, text]) => ({
      path: join(root, 'headwater', `${name}.java`),
      text,
    })),
  ];
  try {
    mkdirSync(join(root, 'headwater'), { recursive: true });
    for (const { path, text } of files) writeFileSync(path, text);
  } catch (error) {
    fail('cannot-write', `Cannot write to ${root}: ${fileReason(error)}.`, 'Choose another folder.');
  }
  return files.map(({ path }) => path);
}
