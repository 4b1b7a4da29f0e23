import forge from 'node-forge';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testBroker } from '../../../../tests/support/broker.ts';
import { file } from '../../../../tests/support/connection-test.ts';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { newWorkspace } from '../../../../tests/support/workspace.ts';

test('an edit waits while the client certificate has expired, and goes once its file is renewed', async () => {
  const { mutualTls, certificates } = testBroker();
  const [key, valid] = [certificates.client.key, certificates.client.cert].map((path) =>
    readFileSync(path, 'utf8'),
  );
  const expired = forge.pki.certificateFromPem(valid!);
  expired.validity = { notBefore: new Date(0), notAfter: new Date('2020-01-02') };
  expired.sign(forge.pki.privateKeyFromPem(key!), forge.md.sha256.create());
  const path = join(scratchDir(), 'client.pem');
  writeFileSync(path, key! + valid!);
  const workspace = newWorkspace();
  const tls = { ca: file(certificates.ca.cert), certificate: file(path) };
  const ana = await workspace.laptop({ bootstrap: [mutualTls], security: { tls } });

  writeFileSync(path, key + forge.pki.certificateToPem(expired));
  ana.engine.reconnect();
  const edit = await ana.set('owner', 'payments');
  expect(edit).toMatchObject({
    state: 'blocked',
    problem: { message: 'The client certificate expired on 2020-01-02.' },
  });

  writeFileSync(path, key! + valid!);
  expect(await ana.exchange()).toMatchObject({ blocked: 0, queued: 0, readProblem: null });
  expect((await workspace.records()).map((record) => record.key)).toEqual(edit.events);
});
