import { expect, test } from 'vitest';
import { ArchiveSettings } from './archive.ts';

const SECRET = 'wJalrXUtnFEMI';
const valid = { template: 'confluent', bucket: 'lake' };

test.each<[object, string]>([
  [{ accessKeyId: '${env:ID}', secretAccessKey: SECRET }, 'secretAccessKey'],
  [{ accessKeyId: '${env:ID}' }, 'secretAccessKey'],
  [{ config: { 'aws.secret.access.key': SECRET } }, 'config.aws.secret.access.key'],
  [{ config: { 'registry.url': `https://ana:${SECRET}@registry` } }, 'config.registry.url'],
  [{ config: { 'topics.regex': '.*' } }, 'config.topics.regex'],
  [{ s3Url: `https://ana:${SECRET}@s3.example.com` }, 's3Url'],
  [
    { template: 'iceberg', catalog: { type: 'jdbc', uri: `jdbc:postgresql://db/lake?password=${SECRET}` } },
    'catalog.uri',
  ],
  [{ template: 'iceberg', catalog: { type: 'rest' } }, 'catalog.uri'],
  [{ template: 'iceberg' }, 'catalog'],
  [{ bucket: 's3://lake' }, 'bucket'],
  [{ prefix: '../{{key}}' }, 'prefix'],
])('%j is refused for its %s, without quoting it', (settings, path) => {
  const { error } = ArchiveSettings.safeParse({ ...valid, ...settings });
  expect(error?.issues.map((issue) => issue.path.join('.'))).toEqual([path]);
  expect(error?.message).not.toContain(SECRET);
});

test('references, class names and numbers pass, and the result parses to itself', () => {
  const config = {
    'tasks.max': 2,
    's3.credentials.provider.class': 'com.example.Provider',
    's3.proxy.password': '${file:/p:k}',
  };
  const settings = ArchiveSettings.parse({ ...valid, config });
  expect([settings.config?.['tasks.max'], ArchiveSettings.parse(settings)]).toEqual(['2', settings]);
});
