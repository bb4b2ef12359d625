// Preloaded into a command, it sets its calendar clock ahead, so that files which were just saved have settled.
const now = Date.now;
Date.now = () => now() + 3100;
