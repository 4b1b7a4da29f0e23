import type { ExportSourceInput } from '../../shared/contract/export.ts';

export const ExportButton = (_props: { source: ExportSourceInput; small?: boolean; disabled?: boolean }) =>
  null;
