import type { DestinationConfig } from '../../../shared/service/destinations.ts';
import type { Sender, SenderScope } from './sender.ts';

/** Each kind loads on first use, so that a laptop loads none. */
export async function openSender(settings: DestinationConfig, scope: SenderScope): Promise<Sender> {
  switch (settings.type) {
    case 'webhook':
      return (await import('./senders/webhook.ts')).webhookSender(settings, scope);
    case 'slack':
      return (await import('./senders/slack.ts')).slackSender(settings, scope);
    case 'openlineage':
      return (await import('./senders/openlineage.ts')).openLineageSender(settings, scope);
    case 'atlas':
      return (await import('../atlas/sender.ts')).atlasSender(settings, scope);
    case 'ranger':
      return (await import('../ranger/sender.ts')).rangerSender(settings, scope);
  }
}
