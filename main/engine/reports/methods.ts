import type { reportMethods, reportStreams } from '../../../shared/contract/reports.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import { openExportFile } from '../export/file.ts';
import { complianceReport } from '../sensitivity/compliance.ts';
import { renderReport } from './formats/render.ts';
import { framed } from './frame.ts';

/** Without it, Excel reads UTF-8 as the system's old code page. */
const BYTE_ORDER_MARK = '\uFEFF';

export const reportCapability: Capability<typeof reportMethods, typeof reportStreams> = (
  context,
  { tickets },
) => ({
  methods: {
    'reports.compliance': (query) =>
      framed(context, subjectOf(context, query.cluster), 'compliance', complianceReport(context, query)),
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
  streams: {},
});
