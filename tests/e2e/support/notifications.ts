import type { ElectronApplication } from '@playwright/test';

/** Keeps each notification that the main process shows. A test's display has nothing to show one on. */
export const catchNotifications = (app: ElectronApplication) =>
  app.evaluateHandle(({ Notification }) => {
    const shown: Electron.Notification[] = [];
    Notification.prototype.show = function (this: Electron.Notification) {
      shown.push(this);
    };
    return shown;
  });
