// Runs in every worker of an agent's page, before the worker's own script.
import { recordBlobs } from './blobs.ts';

recordBlobs();
