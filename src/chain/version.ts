import { BlackboxError } from '../errors.js';

/** The `blackbox` key of a snapshot's header and of a folder's state. */
export const FORMAT_VERSION = 1;

export function refuseNewerFormat(version: unknown, path: string): void {
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new BlackboxError(
      'BLACKBOX_NEWER_FORMAT',
      `${path} has format version ${version}, and this release reads version ${FORMAT_VERSION}. Upgrade black-box-recorder.`,
    );
  }
}
