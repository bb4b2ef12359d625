import { useEffect, useState } from 'preact/hooks';
import { failureOf } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { ScanRef } from '../../../protocol/research-methods.ts';
import { callHost } from '../base/host.ts';

async function fetchScan(research: string, scan: ScanRef): Promise<Blob> {
  const { url } = await callHost('research.scan', { research, ...scan });
  return (await fetch(url, { credentials: 'omit' })).blob();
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
