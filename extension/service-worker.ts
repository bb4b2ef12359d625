import * as z from 'zod';
import { browser } from './platform/browser.ts';
import { startCapture } from './capture/start-capture.ts';
import { Debugging } from './guard/debugging.ts';
import { startGuard } from './guard/guard.ts';
import { HostLink } from './platform/host-link.ts';
import { Listeners } from './platform/listeners.ts';
import { startUi } from './ui/worker/start-ui.ts';

// An extension may not compile code, and zod would try to.
z.config({ jitless: true });

const link = new HostLink();
const debugging = new Debugging();
const onChanged = new Listeners<['ledger' | 'waiting']>();
const { guard, handlers, welcome } = startGuard(link, debugging, onChanged);
const parts = { link, guard, debugging, onChanged };

link.start(
  {
    ...handlers,
    ...startCapture(parts),
    ...startUi(parts),
    changed({ what }) {
      onChanged.tell(what);
      return null;
    },
  },
  welcome,
);

// Chrome starts the worker with the browser only if it listens for that.
browser.runtime.onStartup.addListener(() => void link.reconnect());
