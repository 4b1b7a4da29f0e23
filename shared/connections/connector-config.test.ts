import { expect, test } from 'vitest';
import { parseConnectorConfig } from './connector-config.ts';

test.each([
  '{"topics": "a,b", "id": 9007199254740993, "on": true, "none": null}',
  '\uFEFF{"name": "x", "config": {"topics": "a,b", "id": "9007199254740993", "on": "true"}, "tasks": []}',
  '# a sink\r\ntopics = a,\\\r\n  b\r\nid: 9007199254740993\r\n\r\non=true',
])('%j is read with its numbers exact', (text) => {
  expect(parseConnectorConfig(text)).toEqual({ topics: 'a,b', id: '9007199254740993', on: 'true' });
});

test.each([
  '{"password": "hunter2",}',
  '[]',
  '// a sink\n{\n"password": "hunter2"\n}',
  '{"topics": ["hunter2"]}',
  '# nothing',
])('%j is refused without being quoted', (text) => {
  expect(() => parseConnectorConfig(text)).toThrow(/^That is no connector config(?!.*hunter2)/);
});
