import type { ReportBody, ReportKind } from '../../../shared/contract/report-model.ts';
import type { reportMethods, reportStreams } from '../../../shared/contract/reports.ts';
import { fail } from '../../../shared/problem.ts';
import { subjectOf, type Subject } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import { entityVia } from '../catalog/entities.ts';
import { openExportFile } from '../export/file.ts';
import { publisher } from '../governance/publisher.ts';
import { complianceReport } from '../sensitivity/compliance.ts';
import { PRICES_ID, readPrices } from './chargeback/prices.ts';
import { chargebackReport } from './chargeback/report.ts';
import { coverageReport } from './coverage/report.ts';
import { renderReport } from './formats/render.ts';
import { framed } from './frame.ts';
import { searchSubject } from './subject/search.ts';

/** Without it, Excel reads UTF-8 as the system's old code page. */
const BYTE_ORDER_MARK = '\uFEFF';

export const reportCapability: Capability<typeof reportMethods, typeof reportStreams> = (
  context,
  { tickets, courier },
) => {
  const { store } = context;
  const reporting =
    <Query extends { cluster?: string }>(
      kind: ReportKind,
      build: (connection: Subject, query: Query) => ReportBody,
    ) =>
    (query: Query) => {
      const connection = subjectOf(context, query.cluster);
      return framed(context, connection, kind, build(connection, query));
    };

  return {
    methods: {
      'reports.compliance': reporting('compliance', (_connection, query) => complianceReport(context, query)),
      'reports.chargeback': reporting('chargeback', (connection, query) =>
        chargebackReport(context, connection, query),
      ),
      'reports.coverage': reporting('coverage', (connection, query) =>
        coverageReport(context, connection, query),
      ),
      'prices.get': ({ cluster }) => readPrices(store, subjectOf(context, cluster).workspace).prices,
      'prices.set'({ cluster, prices }) {
        const connection = subjectOf(context, cluster);
        const changes = Object.entries(prices).filter(([, value]) => value !== undefined);
        const { currency, ...amounts } = {
          ...readPrices(store, connection.workspace).prices,
          ...Object.fromEntries(changes),
        };
        if (currency === null && Object.values(amounts).some((amount) => amount !== null))
          fail('bad-input', 'The prices have no currency.', 'Give its code too, such as EUR.');
        const entity = entityVia([connection], PRICES_ID);
        const edits = changes.map(([field, value]) => ({ entity, field, value }));
        return publisher(context, courier).apply([entity], edits, true);
      },
      async 'reports.save'({ report, format, table, file: ticket }) {
        const content = (format === 'csv' ? BYTE_ORDER_MARK : '') + renderReport(report, format, table);
        const file = await openExportFile(tickets.toWrite(ticket));
        try {
          await file.write(content);
          await file.keep();
        } finally {
          await file.discard();
        }
        return null;
      },
    },
    streams: { 'reports.subject': (query, signal) => searchSubject(context, query, signal) },
  };
};
