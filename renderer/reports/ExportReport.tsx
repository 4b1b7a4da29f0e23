import { Download, FileJson, Printer, Sheet } from 'lucide-react';
import type { Report, ReportFormat } from '../../shared/contract/report-model.ts';
import { fileNameOf } from '../../shared/wording/report.ts';
import { act } from '../api/act.ts';
import { MenuButton } from '../ui/MenuButton.tsx';
import { showToast } from '../ui/Toasts.tsx';

async function save(report: Report, format: ReportFormat, table?: string): Promise<void> {
  const chosen = await window.desktop.chooseFile(fileNameOf(report, format, table));
  if (chosen && (await act('reports.save', { report, format, table, file: chosen.ticket })))
    showToast({ tone: 'ok', title: `Saved ${chosen.name}` });
}

export const ExportReport = ({ report }: { report: Report }) => (
  <MenuButton
    label="Export report"
    groups={[
      [
        { label: 'HTML, for print', icon: Printer, run: () => void save(report, 'html') },
        { label: 'JSON', icon: FileJson, run: () => void save(report, 'json') },
      ],
      report.tables.map(({ key, title }) => ({
        label: `CSV: ${title}`,
        icon: Sheet,
        run: () => void save(report, 'csv', key),
      })),
    ]}
  >
    <Download /> Export
  </MenuButton>
);
