import type { sqlMethods, sqlStreams } from '../../../shared/contract/sql.ts';
import { attempt } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { runSql } from './run.ts';
import { deleteQuery, getQuery, listQueries, renameQuery, saveQuery } from './saved.ts';
import { planWhere } from './selection.ts';

export const sqlCapability: Capability<typeof sqlMethods, typeof sqlStreams> = (context) => ({
  methods: {
    async 'sql.check'({ text, kind }) {
      const plan = kind === 'query' ? (await import('./plan-query.ts')).planQuery : planWhere;
      const reply = await attempt<unknown>(() => plan(text));
      return reply.ok ? null : reply.problem;
    },
    'queries.list': () => listQueries(context),
    'queries.get': ({ name }) => getQuery(context, name),
    'queries.save': ({ name, query, replace }) => saveQuery(context, name, query, replace),
    'queries.rename': ({ name, to }) => renameQuery(context, name, to),
    'queries.delete': ({ name }) => deleteQuery(context, name),
  },
  streams: {
    'sql.run': (input, signal) => runSql(context, input, signal),
  },
});
