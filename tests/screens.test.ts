import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../scripts/setup/boot/paths.js';
import { methods, streams } from '../shared/contract/index.ts';

/** The methods that the window does not name, by the reason. */
const UNNAMED = {
  'A screen puts the name together': [
    'acls.list',
    'groups.list',
    'quotas.list',
    'rules.delete',
    'tags.delete',
    'terms.delete',
  ],
  'Refresh does it too': ['access.refresh', 'alerts.check', 'ranger.refresh'],
  'The window has the whole list': ['clusters.get', 'queries.get'],
  'Lineage draws the same edges from topology.graph': ['lineage.graph'],
  'The editor saves the same YAML with policies.save': ['policies.saveFile'],
  'A host calls it as it starts': ['requestLog.recover', 'tokens.restoreConnections'],
  'It answers a caller of the service': [
    'inbound.monteCarlo',
    'inbound.openLineage',
    'inbound.registerApp',
    'inbound.removeApp',
    'inbound.removeRunners',
    'intake.caughtUp',
    'intake.events',
    'tenant.entity',
    'tenant.history',
    'tenant.lineage',
    'tenant.search',
    'tokens.check',
  ],
};

test('every method of the contract has a screen, or a reason to have none', () => {
  const folder = join(ROOT, 'renderer');
  const source = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .join('\n');
  const unnamed = Object.keys({ ...methods, ...streams }).filter((name) => !source.includes(`'${name}'`));
  expect(unnamed.sort()).toEqual(Object.values(UNNAMED).flat().sort());
});
