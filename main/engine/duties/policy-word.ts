// What the service says of the policies that it runs, as a laptop shows it.
import { hash } from 'node:crypto';
import type { PolicyInService, PolicyLogLine } from '../../../shared/contract/policies.ts';
import type { Subject } from '../audit/subject.ts';
import type { Store } from '../store/store.ts';
import { wordFinder, type Reader } from './instances.ts';
import { readStatuses } from './status.ts';

export const textDigest = (text: string): string => `sha256:${hash('sha256', text)}`;

/** Reads once, and then gives the word on any policy, by its name and the team's text. */
export function policyWords(reader: Reader, { workspace, clusterId }: Subject) {
  const wordOf = wordFinder(reader, workspace);
  const said = new Map(
    readStatuses(reader.store, workspace, 'policy', clusterId)
      .map(({ data }) => ({ data, word: wordOf(data) }))
      .sort((a, b) => Number(a.word.live) - Number(b.word.live))
      .map((each) => [each.data.policy, each]),
  );
  return (name: string, text: string | undefined): PolicyInService | undefined => {
    const found = said.get(name);
    if (!found) return undefined;
    const { instance, group, policy, digest, log, ...shown } = found.data;
    return { ...shown, ...found.word, current: text !== undefined && digest === textDigest(text) };
  };
}

export const serviceLog = (store: Store, connection: Subject, name: string | undefined): PolicyLogLine[] =>
  readStatuses(store, connection.workspace, 'policy', connection.clusterId)
    .filter(({ data }) => data.policy === (name ?? data.policy))
    .flatMap(({ data: { policy, log } }) =>
      log.map((line) => ({ ...line, cluster: connection.name, policy, inService: true })),
    );
