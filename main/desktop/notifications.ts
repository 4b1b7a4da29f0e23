import { Notification, type BrowserWindow } from 'electron';
import type { Incident } from '../../shared/contract/alerts.ts';
import { Channel, type Cause } from '../../shared/desktop.ts';
import { plural } from '../../shared/format.ts';
import { printable } from '../../shared/printable.ts';
import { sendWhenLoaded } from './window.ts';

/** More than this at once would bury the desktop, so they share one notification. */
const MAX_AT_ONCE = 10;
const MAX_KEPT = 200;

// A notification that nothing refers to is collected, and a click on it is then lost.
const kept: Notification[] = [];

/** Linux's notification servers read a body as markup, in which a name could be a link or an image. */
const plainBody = (text: string) =>
  process.platform === 'linux' ? printable(text).replaceAll('<', '‹').replaceAll('>', '›') : printable(text);

export function notify(incidents: Incident[], showWindow: () => BrowserWindow): void {
  function show(title: string, body: string, cause: Cause | null): void {
    const notification = new Notification({ title: printable(title), body: plainBody(body) });
    notification.on('click', () => sendWhenLoaded(showWindow(), Channel.openCause, cause));
    if (kept.push(notification) > MAX_KEPT) kept.shift();
    notification.show();
  }
  const [first] = incidents;
  if (first && incidents.length > MAX_AT_ONCE) {
    const others = plural(incidents.length - 1, 'other');
    return show(
      `${plural(incidents.length, 'incident')} on ${first.cluster}`,
      `${first.title}, and ${others}.`,
      null,
    );
  }
  for (const { title, detail, cluster, entity, kind } of incidents)
    show(title, `${cluster}: ${detail}`, { cluster, entity, kind });
}
