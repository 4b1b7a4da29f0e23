import { expect, test } from 'vitest';
import { isSecret, scrub } from './connector-secrets.ts';

test.each([
  ['database.password', 'x'],
  ['aws.secret.access.key', 'x'],
  ['consumer.override.sasl.jaas.config', 'x'],
  ['value.converter.basic.auth.user.info', 'a:b'],
  ['connection.url', 'jdbc:postgresql://db/shop?user=a&password=b'],
  ['connection.url', 'jdbc:oracle:thin:scott/tiger@db'],
  ['connection.uri', 'mongodb://a:b@db'],
  ['dsn', 'https://a1b2@errors.example/1'],
  ['slack.webhook.url', 'https://hooks.example/T0/B0/x'],
  ['aad.auth.appkey', 'x'],
  ['transforms.hide.encryption.key', 'x'],
  ['declared.by.plugin', 'x'],
])('%s = %s is a secret', (name, value) => {
  expect(isSecret(name, value, new Set(['declared.by.plugin']))).toBe(true);
});

test.each([
  ['key.converter', 'org.apache.kafka.connect.storage.StringConverter'],
  ['connection.url', 'jdbc:postgresql://db:5432/shop'],
  ['database.password', '${file:/run/secrets/db:password}'],
])('%s = %s is none', (name, value) => {
  expect(isSecret(name, value, new Set())).toBe(false);
});

test('a complaint loses a secret and its parts', () => {
  expect(scrub('Bad value hunter2 in db://ana:hunter2@host', ['db://ana:hunter2@host'])).toBe(
    'Bad value … in …',
  );
});
