import { dirname, resolve } from 'node:path';
import { Document, LineCounter } from 'yaml';
import { z } from 'zod';
import { fail } from '../../shared/problem.ts';
import { forCluster } from '../../shared/service/common.ts';
import { ServiceConfig } from '../../shared/service/config.ts';
import { parseYaml } from '../../shared/yaml.ts';
import { absolutePath, decodeText, readUserFile } from '../engine/clusters/user-files.ts';
import { firstIssue } from './issues.ts';

const MAX_COMPLAINTS = 5;

export interface LoadedConfig {
  config: ServiceConfig;
  /** What relative paths go by. */
  folder: string;
  /** Throws unless each part names one of these connections, or there is only one. */
  checkClusters(names: string[]): void;
}

/** The parts that were written and that name a tenant, found by their use of `forCluster`. */
function* tenantParts(
  schema: z.core.$ZodType,
  value: unknown,
  path: PropertyKey[],
): Generator<{ path: PropertyKey[]; cluster: unknown }> {
  if (typeof value !== 'object' || value === null) return;
  const written = value as Record<string, unknown>;
  if (schema instanceof z.ZodObject) {
    if (schema.shape.cluster === forCluster.cluster) yield { path, cluster: written.cluster };
    for (const [key, inner] of Object.entries(schema.shape))
      yield* tenantParts(inner, written[key], [...path, key]);
  } else if (schema instanceof z.ZodArray || schema instanceof z.ZodRecord) {
    const inner = schema instanceof z.ZodArray ? schema.element : schema.valueType;
    for (const [key, item] of Object.entries(written)) yield* tenantParts(inner, item, [...path, key]);
  } else if (schema instanceof z.ZodUnion) {
    const taken = schema.options.find((option) => z.safeParse(option, value).success);
    if (taken) yield* tenantParts(taken, value, path);
  } else if (schema instanceof z.ZodPipe) {
    yield* tenantParts(schema.in instanceof z.ZodTransform ? schema.out : schema.in, value, path);
  } else if ('innerType' in schema._zod.def) {
    yield* tenantParts(schema._zod.def.innerType as z.core.$ZodType, value, path);
  }
}

/** YAML, of which JSON is a part. With no file, the defaults. */
export function loadConfig(file: string | undefined): LoadedConfig {
  const lineCounter = new LineCounter();
  // The parser ends no comment at a lone CR, and would take the settings after it for a part of the comment.
  const text = file === undefined ? '' : decodeText(readUserFile(file, 'config')).replace(/\r\n?/g, '\n');
  const [document = new Document(null), second] = parseYaml(text, { lineCounter });
  const lineAt = (offset: number) => `line ${lineCounter.linePos(offset).line}`;

  function placeOf(path: PropertyKey[]): string {
    for (let length = path.length; length > 0; length--) {
      const { range } = (document.getIn(path.slice(0, length), true) ?? {}) as { range?: number[] };
      if (range?.[0] !== undefined) return `${path.join('.')} (${lineAt(range[0])})`;
    }
    return path.join('.') || 'the top';
  }
  function reject(
    complaint: string,
    remedy = 'Correct it. `headwater serve --check` tries a config.',
  ): never {
    fail('bad-config', `${file}: ${complaint.replace(/\.$/, '')}.`, remedy);
  }

  const [broken] = document.errors;
  if (broken) reject(`${lineAt(broken.pos[0])}: ${broken.message}`);
  if (second)
    reject(`${lineAt(second.range[0])}: A second document starts here`, 'Keep all settings in one.');
  let written: unknown;
  try {
    written = document.toJS() ?? {};
  } catch (error) {
    reject((error as Error).message);
  }
  const { data: config, error } = ServiceConfig.safeParse(written);
  if (error) {
    const issues = error.issues.slice(0, MAX_COMPLAINTS).map((issue) => firstIssue([issue]));
    reject(issues.map(({ path, message }) => `${placeOf(path)}: ${message}`).join('; '));
  }

  const folder = file === undefined ? process.cwd() : dirname(resolve(file));
  config.tokensFile &&= absolutePath(config.tokensFile, folder);
  for (const cluster of config.clusters) cluster.properties &&= absolutePath(cluster.properties, folder);

  function checkClusters(given: string[]): void {
    const names = [...new Set(given)];
    if (names.length === 0) {
      fail(
        'no-cluster',
        'There is no cluster to serve.',
        'Add one with `headwater cluster add NAME --bootstrap HOST:PORT`, or under clusters: in the config.',
      );
    }
    const remedy = `Use one of: ${names.join(', ')}.`;
    const named = [
      ...tenantParts(ServiceConfig, written, []).map(({ path, cluster }) => ({
        path: [...path, 'cluster'],
        cluster,
      })),
      ...(config?.clusters ?? []).flatMap(({ governanceCluster: cluster }, index) =>
        cluster ? { path: ['clusters', index, 'governanceCluster'], cluster } : [],
      ),
    ];
    for (const { path, cluster } of named) {
      if (cluster === undefined && names.length > 1)
        reject(`${placeOf(path)}: There is more than one cluster, so this part must name its own`, remedy);
      if (typeof cluster === 'string' && !names.includes(cluster.trim()))
        reject(`${placeOf(path)}: There is no cluster named ${cluster}`, remedy);
    }
  }
  return { config, folder, checkClusters };
}
