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
  /** Resolves to whether the config was taken. */
  read(from: File | string): Promise<boolean>;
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
  return {
    problem: refusal,
    dismiss: () => setRefusal(null),
    async read(from) {
      const input = typeof from === 'string' ? { text: from } : { path: window.desktop.pathOf(from) };
      const reply =
        input.path === ''
          ? ({ ok: false, problem: NOT_ON_DISK } as const)
          : await api.call('clusters.import', input);
      setRefusal(reply.ok ? null : reply.problem);
      if (reply.ok)
        onImported({ config: reply.value, fileName: typeof from === 'string' ? undefined : from.name });
      return reply.ok;
    },
  };
}
