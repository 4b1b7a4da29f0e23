import { useState } from 'react';
import type { ImportedConfig } from '../../shared/contract/clusters.ts';
import { problem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

export interface Imported {
  config: ImportedConfig;
  /** Undefined for pasted text. */
  fileName: string | undefined;
}

export interface Importer {
  /** Why the last config was refused. */
  problem: Problem | null;
  read(from: File | string): void;
  /** For a caller that shows the refusal itself. */
  tryRead(from: File | string): Promise<Problem | null>;
  dismiss(): void;
}

const NOT_ON_DISK = problem(
  'file-unreadable',
  'This file is not on the disk, so a connection cannot refer to it.',
  'Save it first, or paste its text.',
);

export const looksLikeConfig = (text: string): boolean => /^\s*[a-z]+(\.[a-z]+)+\s*(=|:\s)/im.test(text);

export function useImport(onImported: (imported: Imported) => void): Importer {
  const [refusal, setRefusal] = useState<Problem | null>(null);
  async function tryRead(from: File | string): Promise<Problem | null> {
    setRefusal(null);
    const input = typeof from === 'string' ? { text: from } : { path: window.desktop.pathOf(from) };
    if (input.path === '') return NOT_ON_DISK;
    const reply = await api.call('clusters.import', input);
    if (!reply.ok) return reply.problem;
    onImported({ config: reply.value, fileName: typeof from === 'string' ? undefined : from.name });
    return null;
  }
  return {
    problem: refusal,
    read: (from) => void tryRead(from).then(setRefusal),
    tryRead,
    dismiss: () => setRefusal(null),
  };
}
