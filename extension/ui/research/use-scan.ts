import { useEffect, useState } from 'preact/hooks';
import { failureOf } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { ScanRef } from '../../../protocol/research-methods.ts';
import { callHost } from '../base/host.ts';

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function fetchScan(research: string, scan: ScanRef): Promise<Blob> {
  const ask = (part: number): ReturnType<typeof callHost<'research.scan'>> =>
    callHost('research.scan', { research, ...scan, part });
  const first = await ask(0);
  const rest = Array.from({ length: first.parts - 1 }, async (_, index) =>
    bytesOf((await ask(index + 1)).base64),
  );
  return new Blob([bytesOf(first.base64), ...(await Promise.all(rest))]);
}

/** A filed picture, under an address that only this page can read. */
export function useScan(research: string, scan: ScanRef): { url?: string; failure?: Failure } {
  const [state, setState] = useState<{ of?: string; url?: string; failure?: Failure }>({});
  useEffect(() => {
    const of = scan.sha256;
    let [url, isWanted] = ['', true];
    fetchScan(research, scan).then(
      (blob) => isWanted && setState({ of, url: (url = URL.createObjectURL(blob)) }),
      (error: unknown) => isWanted && setState({ of, failure: failureOf(error) }),
    );
    return () => {
      isWanted = false;
      URL.revokeObjectURL(url);
    };
  }, [research, scan.sha256]);
  return state.of === scan.sha256 ? state : {};
}
