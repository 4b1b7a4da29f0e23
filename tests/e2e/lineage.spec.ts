import type { Page } from '@playwright/test';
import { expect, openTopic, test } from './support/app.ts';
import { addSandbox, goTo, title } from './support/screens.ts';

const graph = (page: Page) => page.getByRole('img', { name: 'Lineage graph' });

/** What cytoscape has drawn, from the instance that it leaves on its container. */
const drawn = async (page: Page): Promise<{ label: string; x: number; y: number }[]> =>
  graph(page).evaluate(
    (area: any) =>
      area._cyreg?.cy
        .nodes()
        .map((node: any) => ({ label: node.data('label'), ...node.renderedPosition() })) ?? [],
  );

const expectNodes = (page: Page, labels: string[]) =>
  expect.poll(async () => (await drawn(page)).map(({ label }) => label).sort()).toEqual(labels.toSorted());

async function positionOf(page: Page, name: string) {
  const { x, y } = (await drawn(page)).find(({ label }) => label === name)!;
  return { position: { x, y } };
}

test('the graph follows focus, depth and direction, and the panel gives the evidence', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { page } = await laptop.open();
  const panel = page.getByRole('complementary', { name: 'Chosen node' });

  await openTopic(page, 'customers.logins', 'Lineage');
  await expectNodes(page, ['customers.logins', 'fraud-detector']);
  await expect(panel.getByRole('region', { name: 'Upstream' })).toContainText('Unknown');
  await expect(panel.getByRole('region', { name: 'Downstream' })).toContainText(
    /fraud-detectorobserved.*Assigned partitions/,
  );

  await page.getByRole('combobox', { name: 'Depth' }).selectOption('2');
  await expectNodes(page, ['customers.logins', 'fraud-detector', 'orders.created']);
  await page.getByRole('radio', { name: 'Downstream' }).click();
  await expectNodes(page, ['customers.logins', 'fraud-detector']);

  await graph(page).click(await positionOf(page, 'fraud-detector'));
  await expect(panel.getByRole('heading').first()).toHaveText('fraud-detector');
  await panel.getByRole('button', { name: 'Focus' }).click();
  await expect(title(page)).toHaveText('fraud-detector');
  await page.getByRole('radio', { name: 'Upstream' }).click();
  await expectNodes(page, ['customers.logins', 'fraud-detector', 'orders.created']);

  await goTo(page, 'Lineage');
  await page.getByRole('textbox', { name: 'Find in the graph' }).fill('recomm');
  await page.getByRole('button', { name: 'recommendations-v1' }).click();
  await expect(panel).toContainText('Holds committed offsets');
  await expect(panel).not.toContainText('Assigned partitions');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('complementary', { name: 'Nodes' })).toBeVisible();
  await graph(page).dblclick(await positionOf(page, 'catalog.prices'));
  await expect(title(page)).toHaveText('catalog.prices');
});
