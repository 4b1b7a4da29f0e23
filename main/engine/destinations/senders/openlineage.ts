import { fail } from '../../../../shared/problem.ts';
import type { OpenLineageDestination } from '../../../../shared/service/destinations/openlineage.ts';
import type { SenderKind } from '../sender.ts';

export const openLineageSender: SenderKind<OpenLineageDestination> = () =>
  fail('unsupported', 'This version cannot send to OpenLineage.', 'Remove the destination from the config.');
