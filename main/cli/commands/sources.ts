import { Tls, type Source } from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import { decodeText, readPiped } from '../../engine/clusters/user-files.ts';

export const file = (path?: string): Source | undefined => (path ? { from: 'file', path } : undefined);
export const env = (variable?: string): Source | undefined =>
  variable ? { from: 'env', variable } : undefined;

export async function readStandardInput(): Promise<string> {
  if (process.stdin.isTTY)
    fail('usage', 'Standard input is a terminal, which would show the secret.', 'Pipe it in.');
  return decodeText(await readPiped('text'));
}

export const piped = async (): Promise<Source> => ({
  from: 'value',
  value: (await readStandardInput()).replace(/\r?\n$/, ''),
});

/** Any setting that is given turns TLS on. */
export function tlsWith(base: Tls | null, settings: Partial<Tls>): Tls | null {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return given.length === 0 ? base : { ...(base ?? Tls.parse({})), ...Object.fromEntries(given) };
}
