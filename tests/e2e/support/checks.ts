// What every screen must meet. Each check returns what is wrong, in words.
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { settle } from './screens.ts';

const TAGS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];

/** With HEADWATER_SCREENSHOTS naming a folder, keeps a picture of each screen there, to look through. */
export async function keepPicture(page: Page, state: string, screen: string) {
  const folder = process.env.HEADWATER_SCREENSHOTS;
  if (!folder) return;
  mkdirSync(join(folder, state), { recursive: true });
  await page.screenshot({
    animations: 'disabled',
    path: join(folder, state, `${screen.replace(/\W+/g, '-')}.png`),
  });
}

/** Text that is fading in has too little contrast. */
const stopFading = (page: Page) => page.emulateMedia({ reducedMotion: 'reduce' });

/** As the page stands. The whole is held to WCAG, and a part to axe's best practices too. */
export async function expectAccessible(page: Page, part?: string) {
  await stopFading(page);
  const axe = new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await (part ? axe.include(part) : axe.withTags(TAGS)).analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}

const runAxe = (page: Page, part: string): Promise<string[]> =>
  page.evaluate(
    async ([part, runOnly]) => {
      const { violations } = await (window as any).axe.run(part, { runOnly, resultTypes: ['violations'] });
      return violations.map(({ id, nodes: [node] }: any) => `${id}: ${node.html} ${node.failureSummary}`);
    },
    [part, TAGS] as const,
  );

export async function axeFindings(page: Page, screen: string, part: string) {
  await stopFading(page);
  // Leaves axe in the page, which saves sending it for each screen. Its usual mode opens a second window.
  if (await page.evaluate(() => !('axe' in window)))
    await new AxeBuilder({ page }).setLegacyMode().withRules('document-title').analyze();
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await runAxe(page, part);
  await keepPicture(page, 'dark', screen);
  await page.emulateMedia({ colorScheme: 'light' });
  return [...(await runAxe(page, part)), ...dark.map((finding) => `in the dark, ${finding}`)];
}

/** Nothing scrolls sideways but code and the access matrix, and no control is cut by the edge of what holds it. */
export const fitFindings = (page: Page) =>
  page.evaluate(() => {
    const findings = new Set<string>();
    const nameOf = (element: Element) =>
      `${element.localName}.${element.classList} "${(element.ariaLabel ?? element.textContent).slice(0, 40)}"`;
    const scrolls = (overflow: string) => overflow === 'auto' || overflow === 'scroll';
    for (const element of document.querySelectorAll('body *')) {
      if (
        element.scrollWidth <= element.clientWidth + 1 ||
        element.closest('pre, .cm-editor, .matrix-scroll')
      )
        continue;
      if (scrolls(getComputedStyle(element).overflowX)) findings.add(`${nameOf(element)} scrolls sideways`);
    }
    const sections = document.querySelector('.sidebar-sections')!;
    if (sections.scrollHeight > sections.clientHeight) findings.add('the sidebar scrolls');

    for (const control of document.querySelectorAll('button, input, select, textarea')) {
      const box = control.getBoundingClientRect();
      if (box.width <= 1 || control.closest('.visually-hidden, .table-arrange')) continue;
      let [canScrollX, canScrollY] = [false, false];
      for (let holder = control.parentElement; holder; holder = holder.parentElement) {
        const { overflowX, overflowY } = getComputedStyle(holder);
        canScrollX ||= scrolls(overflowX);
        canScrollY ||= scrolls(overflowY);
        if (overflowX === 'visible') continue;
        const { left, right, top, bottom } = holder.getBoundingClientRect();
        const isCut =
          (!canScrollX && (box.left < left - 1 || box.right > right + 1)) ||
          (!canScrollY && (box.top < top - 1 || box.bottom > bottom + 1));
        if (isCut) findings.add(`${nameOf(control)} is cut by ${holder.localName}.${holder.classList}`);
      }
    }
    return [...findings];
  });

/** Whatever takes a click can take the focus, and each sort of control shows when it has it. */
export const keyboardFindings = (page: Page) =>
  page.evaluate(() => {
    const findings: string[] = [];
    const nameOf = (element: Element) => element.outerHTML.slice(0, 120);
    const all = [
      ...(document.querySelector('[role=dialog]') ?? document.body).querySelectorAll<HTMLElement>('*'),
    ].filter((each) => each.checkVisibility());

    for (const element of all) {
      const props = Object.entries(element).find(([key]) => key.startsWith('__reactProps'))?.[1];
      // A table, a tree and a list of options move among their rows with the arrows.
      if (
        !props?.onClick ||
        element.closest('[role=grid], [role=tree], [role=listbox], [role=radiogroup], [role=tablist]')
      )
        continue;
      if (element.tabIndex < 0 && !element.querySelector('a, button, input'))
        findings.push(`only a mouse reaches ${nameOf(element)}`);
    }

    const lookOf = (element: Element) =>
      [element, element.parentElement, element.closest('.cm-editor'), element.querySelector('[data-active]')]
        .map((each) => each && getComputedStyle(each))
        .map(
          (style) => style && [style.outlineStyle, style.boxShadow, style.borderColor, style.backgroundImage],
        )
        .join();
    const before = document.activeElement as HTMLElement;
    // Focus on a tab would open it.
    const controls = all.filter(
      (each) =>
        each.tabIndex >= 0 &&
        !each.matches(':disabled, [role=tab], [role=tablist], [role=radiogroup], [data-radix-focus-guard]'),
    );
    const sorts = new Map(
      controls.map((each) => [
        `${each.localName} ${each.className} ${each.role} ${each.parentElement?.className}`,
        each,
      ]),
    );
    for (const control of sorts.values()) {
      (document.activeElement as HTMLElement).blur();
      const unfocused = lookOf(control);
      control.focus({ preventScroll: true, focusVisible: true });
      if (document.activeElement === control && lookOf(control) === unfocused)
        findings.push(`the focus does not show on ${nameOf(control)}`);
    }
    before.focus({ preventScroll: true });
    return findings;
  });

/** For a screen that a journey has filled, in a window from `openSmallWindow`. An open dialog is the screen. */
export async function expectSound(page: Page, screen: string) {
  await settle(page);
  expect(await page.evaluate(() => [innerWidth, innerHeight])).toEqual([1280, 720]);
  await keepPicture(page, 'filled', screen);
  const part = (await page.getByRole('dialog').count()) > 0 ? '[role=dialog]' : 'main';
  const findings = [
    ...(await fitFindings(page)),
    ...(await keyboardFindings(page)),
    ...(await axeFindings(page, `filled ${screen}`, part)),
  ];
  expect.soft(findings, screen).toEqual([]);
}

/** Something stands under the header and the banners, and what tells of a failure also tells what to do. */
export const blankFindings = (page: Page) =>
  page.locator('main').evaluate((main) => {
    const body = main.querySelector('.tab-panel:not([hidden])') ?? main;
    const isBlank = [...body.children].every(
      (each) => each.matches('.page-header, .notice, .banners, .footnote') || each.textContent === '',
    );
    const bare = [...main.querySelectorAll('.empty-state:not(:has(p, button, a))')]
      .map(({ textContent }) => textContent)
      .filter((text) => /could not|cannot|not allowed|failed|unknown/i.test(text));
    return [...(isBlank ? ['it is blank'] : []), ...bare.map((text) => `"${text}" has no remedy`)];
  });

/** A filter that passes nothing says so, and offers to clear itself. */
export async function filterFindings(page: Page): Promise<string[]> {
  const filter = page.locator('main .toolbar [data-page-filter][aria-label^=Filter]');
  const empty = page.locator('main .empty-state');
  if ((await filter.count()) !== 1 || (await empty.count()) > 0) return [];
  await filter.fill('zzzz');
  await expect(empty).toBeVisible();
  const [said, clear] = [await empty.innerText(), empty.getByRole('button', { name: 'Clear the filter' })];
  const isOffered = /match/.test(said) && (await clear.count()) === 1;
  await (isOffered ? clear.press('Enter') : filter.clear());
  await expect(empty).toHaveCount(0);
  return isOffered ? [] : [`with no match it says "${said}"`];
}

/** What this laptop knows by itself, whatever the brokers say. */
const LOCAL_ABSENCES = [
  'No rule is set',
  'No incident has closed yet',
  'No host is allowed',
  'No schema registry',
  'Nothing has run on this computer',
  'Nothing is recorded yet',
  'Nothing is waiting',
  'No store is added',
  'No denial is known',
  'No server is added',
  'No Atlas is added on this laptop',
  'No Ranger is added',
];

/** Where nothing has been read, every zero and every "none" is an invention. */
export async function inventions(page: Page): Promise<string[]> {
  const headings = await page.locator('main .empty-state h2').allTextContents();
  const figures = await page.locator('main .stat-value').allTextContents();
  return [
    ...headings.filter(
      (text) =>
        /^(No|Nothing|Nobody|Every|It \w+ no|This \w+ is not) /.test(text) && !LOCAL_ABSENCES.includes(text),
    ),
    ...figures.filter((text) => text === '0'),
  ].map((text) => `it claims "${text}"`);
}
