import { serveBrowser } from './entries/browser/host-process.ts';

serveBrowser(process.stdin, process.stdout, process.env);
