import { MECHANISMS, PASSWORD_MECHANISMS, type Sasl } from '../../../../shared/contract/clusters.ts';
import { KERBEROS_UNSUPPORTED } from '../../../../shared/connections/platforms.ts';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import { parseJaas, type Jaas } from './jaas.ts';
import { QUOTED, type ConfigReader } from './reader.ts';
import { readIam, readOAuth } from './token-logins.ts';

async function readPassword(reader: ConfigReader, jaas: Jaas | null) {
  const { providers } = reader;
  const username = jaas?.options.get('username') ?? (await reader.text('sasl.username'));
  const inJaas = jaas?.options.get('password');
  const password = inJaas ? await providers.source(inJaas, 'password') : await reader.secret('sasl.password');
  if (!username || !password) {
    fail(
      'bad-config',
      `The config asks for a SASL login but has no ${username ? 'password' : 'user name'}.`,
      jaas
        ? 'Give both in sasl.jaas.config. If it spans lines, end each but the last with a backslash.'
        : 'Add sasl.jaas.config, or sasl.username and sasl.password.',
    );
  }
  reader.warnOfPlaceholders(username, password);
  return { username: await providers.expand(username, 'user name'), password };
}

export async function readSasl(reader: ConfigReader): Promise<Sasl> {
  const { properties, providers } = reader;
  const written = (await reader.text('sasl.mechanism', 'sasl.mechanisms'))?.split(/\s/)[0];
  if (/GSSAPI/i.test(written ?? '')) throw new ProblemError(KERBEROS_UNSUPPORTED);
  const jaasText = properties.get('sasl.jaas.config')?.replace(QUOTED, '$2');
  const jaas = jaasText
    ? parseJaas(jaasText.startsWith('${') ? await providers.expand(jaasText, 'JAAS config') : jaasText)
    : null;
  const module = jaas?.module ?? '';
  // It is Kafka's default mechanism, so its configs often name none.
  const impliesKerberos = !written && properties.unused().some((key) => key.startsWith('sasl.kerberos.'));
  if (/Krb5/i.test(module) || impliesKerberos) throw new ProblemError(KERBEROS_UNSUPPORTED);
  if (jaas?.options.get('tokenauth')?.toLowerCase() === 'true') {
    fail(
      'unsupported-login',
      'This config logs in with a delegation token, which Headwater does not support.',
      KERBEROS_UNSUPPORTED.remedy,
    );
  }

  const handler = properties.get('sasl.client.callback.handler.class', 'sasl.login.callback.handler.class');
  const named =
    written?.toUpperCase().replaceAll('_', '-') || /^(plain|oauthbearer)/i.exec(module)?.[0].toUpperCase();
  if (named === 'AWS-MSK-IAM' || /^IAM/.test(module) || /\.msk\.auth\.iam\./.test(handler ?? ''))
    return readIam(reader, jaas);
  if (named === 'OAUTHBEARER') return readOAuth(reader, jaas);
  const mechanism =
    PASSWORD_MECHANISMS.find((each) => each === named) ??
    fail(
      'bad-config',
      written
        ? 'sasl.mechanism names a mechanism that Headwater does not know.'
        : 'sasl.mechanism is not set.',
      `Set it to one of: ${MECHANISMS.join(', ')}.${written ? '' : " Kafka's default, Kerberos (GSSAPI), is not supported."}`,
    );
  return { mechanism, ...(await readPassword(reader, jaas)) };
}
