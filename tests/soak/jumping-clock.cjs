// Preloaded into the host and every command, it moves their calendar clock by what a file says.
const now = Date.now;
const { readFileSync } = process.getBuiltinModule('node:fs');
Date.now = () => now() + Number(readFileSync(process.env.SOAK_CLOCK_FILE, 'utf8'));
