import { incidentId } from '../../../../shared/metadata/data-incidents.ts';
import { attempt, fail, ProblemError } from '../../../../shared/problem.ts';
import type { MonteCarloSettings } from '../../../../shared/service/inbound.ts';
import { readSecret } from '../../clusters/secrets/place.ts';
import type { Context } from '../../context.ts';
import { eventSourceOf } from '../../evidence/observation.ts';
import { refuseAt, type Draft } from '../../intake/draft.ts';
import type { Intake } from '../../intake/intake.ts';
import { routeWriter } from '../writing.ts';
import { Message, readMessage } from './message.ts';
import { loads, toPlain } from './python-json.ts';
import { isSigned, looksLikeSignature, urlencode } from './signature.ts';

function refuseUnsigned(): never {
  fail(
    'unauthenticated',
    'The x-mcd-signature header is missing, or no configured secret gives it.',
    "Give the webhook in Monte Carlo the secret that monteCarlo.secret names in the service's config.",
  );
}

/** The entry of the config whose secret signed one of the messages. */
async function signerOf(
  { serving }: Context,
  signature: string,
  messages: (string | Buffer)[],
): Promise<MonteCarloSettings> {
  const entries = serving?.config.monteCarlo ?? [];
  const secrets = await Promise.all(
    entries.map(({ name, secret }) => attempt(() => readSecret(secret, `the secret of ${name}`))),
  );
  const [signer, rival] = entries.filter((_, at) => {
    const secret = secrets[at];
    return secret?.ok && isSigned(signature, secret.value, messages);
  });
  const unread = secrets.find((each) => !each.ok)?.problem;
  const fault = rival ? 'Two entries of monteCarlo have the same secret.' : !signer && unread?.message;
  if (fault) {
    serving?.log.error({ reason: fault }, 'A Monte Carlo webhook could not be checked');
    // Its sender may be right, and should try again.
    throw new ProblemError({
      code: 'secret-missing',
      message: fault,
      remedy: 'Correct the config.',
      retriable: true,
    });
  }
  return signer ?? refuseUnsigned();
}

export async function receiveMonteCarlo(context: Context, intake: Intake, body: Buffer, signature: string) {
  if (!looksLikeSignature(signature)) refuseUnsigned();
  const parsed = loads(body.toString());
  const encoded = urlencode(parsed);
  const { name, cluster, tables } = await signerOf(
    context,
    signature,
    encoded === null ? [body] : [encoded, body],
  );
  if (!(parsed instanceof Map))
    fail('bad-input', 'The body is not a JSON object.', 'Send it as Monte Carlo does.');
  const { data: message, error } = Message.safeParse(toPlain(parsed));
  if (!message) {
    const { path = [], message: complaint = '' } = error.issues[0] ?? {};
    refuseAt(path.join('.'), 'bad-input', `${complaint}.`, 'Send it as Monte Carlo does.');
  }

  const { workspace } = await intake.catchUp(cluster);
  const subject = incidentId(name, message.payload.incident_id);
  const source = eventSourceOf(`monte-carlo/${name}`);
  const known = new Map(
    context.store
      .all<{ field: string; value: string }>(
        'SELECT field, value FROM observations WHERE workspace = @workspace AND subject = @subject AND source = @source',
        { workspace, subject, source },
      )
      .map(({ field, value }) => [field, value]),
  );
  const { fields, warnings } = readMessage(message, tables);
  // Last, so that whoever acts on it finds the rest.
  fields.set('opened', true);
  // A repeat is not renewed, since a field's time says when it changed.
  const drafts = [...fields]
    .filter(([field, value]) => JSON.stringify(value) !== (known.get(field) ?? 'null'))
    .map(([field, value]): Draft => ({ kind: 'observed', subject, field, value }));
  const from = { cluster, source, barredTags: [] };
  const written = await routeWriter(context, intake, 'monte-carlo')(from, null, drafts);
  for (const { message: reason } of warnings)
    context.serving?.log.warn({ incident: subject, reason }, 'Part of a Monte Carlo webhook was left out');
  return { incident: subject, written, warnings };
}
