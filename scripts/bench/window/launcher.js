// Electron's main process for both contenders. It prints a line when the window is usable.
// Plain JavaScript, since stripping types would add the same time and memory to both and flatter the ratio.
import { app, BrowserWindow } from 'electron';

const PAINTED = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))';

const isEmpty = process.argv.includes('--empty');
const viaHome = process.argv.includes('--via-home');

/** Clicks on Topics as soon as the link is there, or once Home is at work. Gives the number of rows when they are drawn. */
const OPEN_TOPICS = `(async () => {
  const when = (find) => new Promise((resolve) => {
    const look = () => {
      const found = find();
      if (found) observer.disconnect(), resolve(found);
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { childList: true, subtree: true });
    look();
  });
  if (${String(viaHome)}) await when(() => document.querySelector('h1')).then(() => ${PAINTED});
  (await when(() => [...document.querySelectorAll('nav a')].find((link) => link.textContent === 'Topics'))).click();
  const cell = await when(() => document.querySelector('[role=grid][aria-label=Topics] .name-cell'));
  await ${PAINTED};
  return cell.closest('[role=grid]').ariaRowCount - 1;
})()`;

app.once('web-contents-created', (_event, page) => {
  // executeJavaScript on the contents would wait until the fonts have loaded too.
  page.once('dom-ready', () => {
    void page.mainFrame
      .executeJavaScript(isEmpty ? `${PAINTED}.then(() => 0)` : OPEN_TOPICS)
      .then((rows) => process.stdout.write(`usable ${String(rows)}\n`));
  });
});

if (isEmpty) {
  app.setPath('userData', app.commandLine.getSwitchValue('data-dir'));
  void app.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadURL('data:text/html,'));
} else await import(new URL('../../../dist/main/desktop.js', import.meta.url).href);
