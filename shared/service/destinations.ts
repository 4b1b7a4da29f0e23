import { z } from 'zod';
import { AtlasDestination } from './destinations/atlas.ts';
import { OpenLineageDestination } from './destinations/openlineage.ts';
import { RangerDestination } from './destinations/ranger.ts';
import { SlackDestination } from './destinations/slack.ts';
import { WebhookDestination } from './destinations/webhook.ts';

export const DestinationConfig = z.discriminatedUnion(
  'type',
  [WebhookDestination, SlackDestination, OpenLineageDestination, AtlasDestination, RangerDestination],
  'The type is webhook, slack, openlineage, atlas or ranger',
);
export type DestinationConfig = z.infer<typeof DestinationConfig>;

export const destinationSettings = {
  destinations: z
    .array(DestinationConfig)
    .superRefine((all, { addIssue }) => {
      for (const [at, { name, cluster }] of all.entries()) {
        if (all.findIndex((other) => other.name === name && other.cluster === cluster) < at)
          addIssue({ code: 'custom', path: [at, 'name'], message: `Two destinations are named ${name}` });
      }
    })
    .default([]),
};
