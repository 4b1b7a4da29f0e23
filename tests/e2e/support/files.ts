import type { ElectronApplication } from '@playwright/test';

/** Answers the system's file dialogs, which Playwright cannot reach, with this path. */
export const chooseFile = (app: ElectronApplication, path: string) =>
  app.evaluate(({ dialog }, filePath) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, path);
