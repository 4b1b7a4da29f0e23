import type { tokenMethods } from '../../../shared/contract/tokens.ts';
import { fail, passingProblem, problem, ProblemError } from '../../../shared/problem.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import type { Capability } from '../capability.ts';
import { knownNames } from '../catalog/known-names.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { expiryOf } from './expiry.ts';
import { keepConnections, restoreConnections } from './kept-connections.ts';
import { tokensPath } from './path.ts';
import { KeptFile } from './kept-file.ts';
import { tenantHandlers } from './reads.ts';
import {
  belongsTo,
  connectionOf,
  digestOf,
  homeOf,
  mayYetBelong,
  newSecret,
  stateOf,
  TokenFile,
  toToken,
  type TokenRecord,
} from './records.ts';

const ASK_FOR_ANOTHER = 'Ask for another: headwater token create NAME --role ROLE';
const WATCH_MS = 2000;

const tokenFile = (path: string) => new KeptFile<TokenFile>(path, TokenFile, { version: 1, tokens: [] });

/** A bar that is meant as a search term or a list would match no tag, and so hide nothing. */
function checkBars({ store }: Context, connection: Connection, barredTags: string[]): void {
  const doubtful = barredTags.filter((tag) => /^tag:|[,;]/i.test(tag));
  const known = doubtful.length > 0 ? knownNames(store, [connection], 'tag').map(tagKey) : [];
  const unknown = doubtful.find((tag) => !known.includes(tagKey(tag)));
  if (unknown !== undefined)
    throw new ProblemError({
      ...problem(
        'bad-input',
        `No tag is named "${unknown}", so this bar would hide nothing.`,
        'Give each tag on its own and without tag:, as in --bar PII --bar restricted.',
      ),
      path: `barredTags.${barredTags.indexOf(unknown)}`,
    });
}

export const tokenCapability: Capability<typeof tokenMethods> = (context, { tickets }) => {
  const { connections, now, serving } = context;
  const own = tokenFile(tokensPath(context.dataDir, serving?.config));
  const fileFor = (ticket: string | undefined) => (ticket ? tokenFile(tickets.toWrite(ticket)) : own);
  const shown = (record: TokenRecord) => toToken(record, connections.list(), now());

  /** With no cluster named, every token passes. */
  function within(cluster: string | undefined): (record: TokenRecord) => boolean {
    if (cluster === undefined) return () => true;
    const [connection, all] = [connections.choose(cluster), connections.list()];
    return (record) => belongsTo(record, connection, all);
  }

  /** A token that was made before the first contact holds to the cluster that answered, whatever its address becomes. */
  function pinWorkspaces(): void {
    const all = connections.list();
    const pinned = (record: TokenRecord): TokenRecord => {
      const connection = record.workspace.clusterId === null && connectionOf(record, all);
      return connection && connection.workspace !== null
        ? { ...record, workspace: homeOf(connection, all) }
        : record;
    };
    if (own.read().tokens.some((record) => pinned(record) !== record))
      own.update((file) => ({ ...file, tokens: file.tokens.map(pinned) }));
  }

  return {
    keeper({ key }) {
      let seen: TokenFile | undefined;
      let isKept = false;
      return () => {
        // No other process's change to the file shows in SQLite.
        const latest = own.read();
        if (seen && seen !== latest) context.emit({ type: 'changed' });
        seen = latest;
        if (!serving || connections.byKey(key)?.workspace == null) return WATCH_MS;
        if (!isKept) keepConnections(context);
        isKept = true;
        pinWorkspaces();
        return WATCH_MS;
      };
    },
    methods: {
      ...tenantHandlers(context),
      'tokens.list': ({ cluster, file }) => fileFor(file).read().tokens.filter(within(cluster)).map(shown),
      'tokens.create'({ cluster, file, name, role, barredTags, expires, by }) {
        const connection = connections.choose(cluster);
        if (connection.recording)
          fail('recording', `${connection.name} is a recording.`, 'Make tokens for a real cluster.');
        checkBars(context, connection, barredTags);
        const expiresAt = expires === undefined ? (by?.expiresAt ?? null) : expiryOf(expires, now());
        if (by?.expiresAt && expiresAt && Date.parse(expiresAt) > Date.parse(by.expiresAt))
          fail('forbidden', 'A token cannot outlive its maker.', `Let it expire by ${by.expiresAt}.`);
        const token = newSecret();
        const record: TokenRecord = {
          name,
          sha256: digestOf(token),
          role,
          barredTags: [...new Set([...(by?.barredTags ?? []), ...barredTags])],
          workspace: homeOf(connection, connections.list()),
          connection: connection.name,
          createdBy: by?.source ?? context.author,
          createdAt: now(),
          expiresAt,
          revokedAt: null,
        };
        keepConnections(context);
        fileFor(file).update(({ version, tokens }) => {
          const namesakes = tokens.filter((each) => each.name === name).filter(within(connection.name));
          if (namesakes.some((each) => stateOf(each, now()) === 'active')) {
            fail(
              'name-taken',
              `This workspace already has a token named ${name}.`,
              'Choose another name, or revoke that one first.',
            );
          }
          return { version, tokens: [...tokens.filter((each) => !namesakes.includes(each)), record] };
        });
        return { ...shown(record), token };
      },
      'tokens.revoke'({ cluster, file: ticket, name }) {
        const file = fileFor(ticket);
        const [found, ...others] = file
          .read()
          .tokens.filter((each) => each.name === name)
          .filter(within(cluster));
        if (!found)
          fail('not-found', `There is no token named ${name}.`, 'List the tokens to see their names.');
        if (others.length > 0 && cluster === undefined)
          fail(
            'which-cluster',
            `More than one workspace has a token named ${name}.`,
            'Choose with --cluster.',
          );
        const revokedAt = found.revokedAt ?? now();
        const digests = [found, ...others].map(({ sha256 }) => sha256);
        file.update(({ version, tokens }) => ({
          version,
          tokens: tokens.map((each) => (digests.includes(each.sha256) ? { ...each, revokedAt } : each)),
        }));
        return shown({ ...found, revokedAt });
      },
      'tokens.check'({ token: secret }) {
        const digest = digestOf(secret);
        const record = own.read().tokens.find(({ sha256 }) => sha256 === digest);
        if (!record) fail('bad-token', 'The token is not known here.', ASK_FOR_ANOTHER);
        const { cluster, ...token } = shown(record);
        if (token.state === 'revoked') fail('bad-token', 'The token was revoked.', ASK_FOR_ANOTHER);
        if (token.state === 'expired')
          fail('bad-token', `The token expired at ${token.expiresAt}.`, ASK_FOR_ANOTHER);
        if (cluster !== null) return { ...token, cluster };
        if (mayYetBelong(record, connections.list())) {
          throw new ProblemError(
            passingProblem('not-connected', 'Kafka has not been reached yet.', 'Try again in a moment.'),
          );
        }
        fail('bad-token', "The token's workspace is not served here.", ASK_FOR_ANOTHER);
      },
      'tokens.restoreConnections': () => restoreConnections(context),
    },
  };
};
