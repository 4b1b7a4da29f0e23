import { fixturePath, written } from '../formats/samples.ts';
import { createTopic, produce, testBroker, unique } from '../support/broker.ts';
import { expect, openTopic, test } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';

test('chooses a .proto file and its message by the preview, and saves it', async ({ newLaptop }) => {
  const topic = await createTopic(unique('bare'));
  await produce(topic, [{ key: Buffer.from('00000000000028ca', 'hex'), value: written('protobuf') }]);
  const laptop = newLaptop();
  const workspace = ['--governance-topic', unique('_headwater'), '--mode', 'read-only'];
  await laptop.cli('cluster', 'add', 'test', '--bootstrap', testBroker().plaintext, ...workspace);
  await laptop.cli('sync');
  const { page } = await laptop.open();
  await openTopic(page, topic, 'Messages');

  await page.getByRole('button', { name: 'Decoding' }).click();
  const dialog = page.getByRole('dialog', { name: 'Decoding' });
  await expect(dialog.getByLabel('Preview of the key')).toHaveText('10442');
  const values = dialog.getByRole('region', { name: 'Values' });
  await values.locator('input[type=file]').setInputFiles(fixturePath('shop/order.proto'));
  await expect(values).toContainText('Protobuf, a guess');
  await values.getByLabel('Values: message').selectOption('shop.Order');
  await expect(values.getByLabel('Preview of the value')).toContainText('"id": -9223372036854775808');
  await expectAccessible(page, '.dialog');

  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('button', { name: 'Decoding: values as Protobuf' })).toBeVisible();
  await expect(page.getByRole('grid', { name: 'Messages' })).toContainText('-9223372036854775808');
});
