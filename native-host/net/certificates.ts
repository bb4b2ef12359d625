import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import type { SecureContext } from 'node:tls';
import type { Environment } from '../platform/environment.ts';

/** Where Debian, Fedora, openSUSE, and Alpine or macOS keep the authorities that they trust. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** From 22.15 on, Node reads the system's own store, on Windows and macOS too. */
const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };

function certificatesIn(file: string | undefined): string[] {
  try {
    return (
      readFileSync(file ?? '', 'latin1').match(
        /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g,
      ) ?? []
    );
  } catch {
    return [];
  }
}

function systemCertificates(): string[] {
  return getCACertificates?.('system') ?? BUNDLES.map(certificatesIn).find((found) => found.length > 0) ?? [];
}

const contexts = new Map<string | undefined, SecureContext>();

/** Trusts what Node does and what the system does, where an antivirus program or a library adds its root. */
export function trustOf({ SSL_CERT_FILE: named }: Environment): SecureContext {
  const known = contexts.get(named);
  if (known) return known;
  const added = [named, process.env.NODE_EXTRA_CA_CERTS].flatMap(certificatesIn);
  const all = [...tls.rootCertificates, ...systemCertificates(), ...added];
  // Most are there twice, in lines of another length, and each costs time to read.
  const once = new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem]));
  const context = tls.createSecureContext({ ca: [...once.values()] });
  contexts.set(named, context);
  return context;
}
