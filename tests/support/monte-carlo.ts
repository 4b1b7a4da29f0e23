import { createHmac } from 'node:crypto';
import type { TestService } from './service.ts';

export const WEBHOOK = '/api/v1/webhooks/monte-carlo';

/** An opening, or with `more` an update, which also repeats the opening's type. */
export const incidentBody = (id: string, tables: Record<string, string>, more: object = {}) => ({
  account: { id: 'acme' },
  action: 'incident',
  type: 'open_anomaly_incident',
  version: 'v0.1',
  payload: {
    incident_id: id,
    url: `https://montecarlo.invalid/incidents/${id}`,
    event_list: Object.entries(tables).map(([table_name, event_details]) => ({ table_name, event_details })),
    alert_feedback: null,
    declared_alert_severity: null,
    ...more,
  },
});

/** Signed over its bytes. The vendor's own way is tested against Python. */
export function postIncident({ request }: TestService, secret: string, message: object) {
  const body = JSON.stringify(message);
  const headers = { 'x-mcd-signature': createHmac('sha512', secret).update(body).digest('hex') };
  return request('POST', WEBHOOK, { body, headers });
}
