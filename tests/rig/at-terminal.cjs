/** Loaded before the CLI with `--require`, so that it takes its caller for the human and can still be killed by its id. */
process.stdin.isTTY = process.stdout.isTTY = true;
