import './ui/theme.ts';
import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/inter/wght-italic.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './app.css';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { checkOnWake } from './features/connection/wake.ts';
import { chooseStartScreen } from './features/inbox/start.ts';
import { restoreLayout } from './features/layout/memory.ts';
import { startNotificationsLater } from './features/notifications/later.ts';
import { useSessions } from './features/sessions/store.ts';
import { forgetWhenRevoked } from './features/sign-in/revocation.ts';
import { roleKnown } from './features/sign-in/role.ts';
import { arrival } from './features/sign-in/token.ts';
import { CrashGuard } from './ui/CrashGuard.tsx';
import { ignoreRepeatedInput } from './ui/repeated-input.ts';
import { toastError } from './ui/toast.ts';
import { fitAboveKeyboard } from './ui/viewport.ts';

const LIST_PATIENCE_MS = 150;

// Before there is text, or the first screen is laid out twice, first in another typeface.
// With no letter given it would look for a space, and fetch every alphabet's file.
document.fonts.load('1em "Inter Variable"', 'e').catch(() => {});

const listed = new Promise((resolve) => {
  const stop = useSessions.subscribe(() => resolve(stop()));
});

async function prepare(): Promise<void> {
  await roleKnown;
  chooseStartScreen();
  await restoreLayout();
}

forgetWhenRevoked();
checkOnWake();
fitAboveKeyboard();
ignoreRepeatedInput();
// A browser that is not signed in says so on its own screen.
void listed.then(
  () => arrival.problem && toastError(`${arrival.problem} You are still signed in.`),
);

// Drawing first would hold up the requests for the list and the layout, and then be done twice.
await Promise.race([
  Promise.all([listed, prepare()]),
  new Promise((resolve) => setTimeout(resolve, LIST_PATIENCE_MS)),
]);

// An error that CrashGuard shows is still reported as uncaught, to the console and to tests.
createRoot(document.getElementById('root') as HTMLElement, {
  onCaughtError: (error) => reportError(error),
}).render(
  <CrashGuard>
    <App />
  </CrashGuard>,
);

startNotificationsLater();
