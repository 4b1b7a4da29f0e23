import './api/no-eval.ts';
import './ui/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { followNotifications } from './alerts/causes.ts';
import { followClusters } from './clusters/store.ts';
import { followPersonalView } from './personal/store.ts';
import { App } from './shell/App.tsx';
import { listenForCommands } from './shell/commands.ts';
import { followLinks } from './shell/links.ts';
import { restoreTheme } from './shell/theme.ts';
import { showWarnings } from './shell/warnings.ts';

restoreTheme();
followClusters();
followNotifications();
followLinks();
followPersonalView();
showWarnings();
listenForCommands();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
