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

const IMPORT = /^import .*\n/gm;

/** One file, the same for every job, with each source as a nested class. */
export function functionsSource(): string {
  const sources = [...Object.values(SOURCES), formSpecSource()];
  const imports = [...new Set(sources.flatMap((source) => source.match(IMPORT) ?? []))].sort();
  const classes = sources.map((source) =>
    source
      .replace(/^package .*\n/, '')
      .replace(IMPORT, '')
      .replace(/^(public )?((?:final |abstract )?class )/m, '$1static $2')
      .trim()
      .replace(/^(?=.)/gm, '    '),
  );
  return `package headwater;

${imports.join('')}
/** The functions of the Flink jobs that Headwater makes. They need Java 17, and nothing but Flink. */
public final class HeadwaterFunctions {
${classes.join('\n\n')}
}
`;
}
