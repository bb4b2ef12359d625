import { serveBrowser } from './bridge/host-process.ts';

serveBrowser(process.stdin, process.stdout, process.env);
