import type { ReportBody } from '../../../shared/contract/report-model.ts';
import type { ComplianceQuery } from '../../../shared/contract/reports.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';

export function complianceReport(context: Context, query: ComplianceQuery): ReportBody {
  void [context, query];
  fail('unsupported', 'The compliance report is not built yet.', 'Update Headwater.');
}
