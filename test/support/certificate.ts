import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Writes a key and a self-signed certificate for `localhost` and 127.0.0.1 to `folder`, and returns their paths. */
export function makeCertificate(folder) {
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost';
  const names = 'subjectAltName=DNS:localhost,IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-addext', names, '-keyout', key, '-out', cert], { stdio: 'pipe' });
  return { key, cert };
}
