import { fail } from '../../../../shared/problem.ts';
import type { SlackDestination } from '../../../../shared/service/destinations/slack.ts';
import type { SenderKind } from '../sender.ts';

export const slackSender: SenderKind<SlackDestination> = () =>
  fail('unsupported', 'This version cannot send to Slack.', 'Remove the destination from the config.');
