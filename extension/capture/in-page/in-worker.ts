// Runs in every worker of an agent's page, before the worker's own script.
import { recordBlobs } from '../probe/blobs.ts';

recordBlobs();
