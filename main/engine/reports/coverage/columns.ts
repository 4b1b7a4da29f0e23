import type { ReportColumn } from '../../../../shared/contract/report-model.ts';

const DATASET: ReportColumn = { key: 'dataset', label: 'Dataset', type: 'text', wide: true };
const ID: ReportColumn = { key: 'id', label: 'Id', type: 'text', dataOnly: true };
const OWNER: ReportColumn = { key: 'owner', label: 'Owner', type: 'text', absent: 'no owner' };
const TEAM: ReportColumn = { key: 'team', label: 'Team', type: 'text' };

export const DATASET_COLUMNS: ReportColumn[] = [
  DATASET,
  ID,
  { key: 'kind', label: 'Kind', type: 'text' },
  OWNER,
  { key: 'hasDescription', label: 'Description', type: 'flag' },
  { key: 'hasSchema', label: 'Schema', type: 'flag' },
  { key: 'lacks', label: 'Lacks', type: 'list', absent: '–' },
  { key: 'readByTeams', label: 'Read by other teams', type: 'list', absent: '–' },
];

export const TEAM_COLUMNS: ReportColumn[] = [
  TEAM,
  { key: 'datasets', label: 'Datasets', type: 'count' },
  { key: 'withoutDescription', label: 'No description', type: 'count' },
  { key: 'withoutSchema', label: 'No schema', type: 'count' },
  {
    key: 'readByOthers',
    label: 'Read by others',
    type: 'count',
    hint: 'Its datasets that another team reads',
  },
  {
    key: 'readsOfOthers',
    label: 'Reads of others',
    type: 'count',
    hint: 'The datasets it reads and does not own',
  },
];

export const ADOPTION_COLUMNS: ReportColumn[] = [
  TEAM,
  DATASET,
  ID,
  OWNER,
  { key: 'readers', label: 'Through', type: 'list', wide: true },
];
