import { LineCounter, visit } from 'yaml';
import { parseYaml } from '../../../shared/yaml.ts';
import { objectAt } from '../audit/parse/json.ts';
import { fail } from '../../../shared/problem.ts';
import { parseJson } from '../formats/parse-json.ts';

export interface Values {
  values: unknown[];
  /** Where the parts that could not be parsed start. */
  brokenLines: number[];
}

/** One object after another: a line each, or as jq prints them. */
function jsonSequence(text: string): Values | null {
  for (const boundary of [/(?<=\n)/, /(?<=^\}\n)/m]) {
    const found: Values = { values: [], brokenLines: [] };
    let line = 1;
    for (const part of text.split(boundary)) {
      // A console transport prints its logger's prefix first.
      const value = parseJson(
        /^\s/.test(part) && !/^\n*\{/.test(part) ? '' : part.slice(Math.max(0, part.indexOf('{'))),
      );
      if (typeof value === 'object' && value !== null) found.values.push(value);
      else if (part.trim()) found.brokenLines.push(line);
      line += part.split('\n').length - 1;
    }
    if (found.values.length > 0 && found.values.length >= found.brokenLines.length) return found;
  }
  return null;
}

function yamlDocuments(name: string, text: string): Values {
  const lineCounter = new LineCounter();
  const found: Values = { values: [], brokenLines: [] };
  let reason = '';
  for (const document of parseYaml(text, { lineCounter, allowsRepeats: true })) {
    const [error] = document.errors;
    try {
      if (error) throw error;
      // As numbers, version 1.10 would be 1.1 and the name 007 would be 7.
      visit(document, {
        Scalar(_key, node) {
          if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
        },
      });
      if (document.contents) found.values.push(document.toJS());
    } catch (thrown) {
      const { line } = lineCounter.linePos(error?.pos[0] ?? document.range[0]);
      found.brokenLines.push(line);
      reason ||= `line ${line}: ${(thrown as Error).message}`;
    }
  }
  if (found.values.length === 0 && reason)
    fail('bad-file', `${name} is not valid JSON or YAML at ${reason}.`, 'Correct it there.');
  return found;
}

/** The OpenLineage events that a console transport printed among a job's other output. Null if there are none. */
export function loggedEvents(text: string): Values | null {
  const found: Values = { values: [], brokenLines: [] };
  let isLog = false;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const start = line.indexOf('{"');
    if (start < 0 || !line.includes('"eventTime"')) continue;
    const event = objectAt(line, start);
    if (event) found.values.push(event);
    else found.brokenLines.push(index + 1);
    isLog ||= event !== null && /\w/.test(line.slice(0, start).replace(/"[^"]*"/g, ''));
  }
  return isLog ? found : null;
}

/** The values in JSON, JSON lines or YAML documents. A list gives its items. */
export function valuesOf(name: string, raw: string): Values {
  const text = raw.replace(/\r\n?/g, '\n');
  const whole = parseJson(text);
  const { values, brokenLines } =
    whole === undefined
      ? (/^[^\s#]?.{0,200}\{"|^\s*\{/.test(text.trimStart()) && !/^---/m.test(text) && jsonSequence(text)) ||
        yamlDocuments(name, text)
      : { values: [whole], brokenLines: [] };
  return { values: values.flat().filter((each) => each !== null), brokenLines };
}
