import 'reflect-metadata';
import { createHash, KeyObject, webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A throw-away authority that vouches for any host name. One key serves it and all its certificates. */
export async function practiceAuthority() {
  x509.cryptoProvider.set(webcrypto);
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const common = {
    notBefore: new Date(Date.now() - 86_400_000),
    notAfter: new Date(Date.now() + 86_400_000),
    signingAlgorithm: ALGORITHM,
  };
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: 'CN=Practice archive',
    keys,
    extensions: [new x509.BasicConstraintsExtension(true, 0, true)],
  });
  const publicKey = KeyObject.from(keys.publicKey).export({ type: 'spki', format: 'der' });

  return {
    pem: root.toString('pem'),
    /** How Chromium is told to trust this key. */
    spki: createHash('sha256').update(publicKey).digest('base64'),
    async certify(host) {
      const certificate = await x509.X509CertificateGenerator.create({
        ...common,
        subject: `CN=${host}`,
        issuer: root.subject,
        publicKey: keys.publicKey,
        signingKey: keys.privateKey,
        extensions: [new x509.SubjectAlternativeNameExtension([{ type: 'dns', value: host }])],
      });
      const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
      return { cert: certificate.toString('pem'), key };
    },
  };
}
