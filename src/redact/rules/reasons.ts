// In `Failed to fetch token: 401`, the colon opens the reason for a failure, and no value.
import { faultOfName } from '../../outcome/vocabulary.js';

// A status, or a code such as `invalid_grant`, `ECONNRESET`, `AccessDenied` or `AADSTS70008:`, perhaps in quotes.
const CODE =
  /: (?:(?:status|code|error)=)?["'[(]?((?:HTTP_)?[45]\d\d|[a-z]+(?:_[a-z]+){0,5}|[a-z]+-[a-z]+|[A-Z]+(?:_[A-Z]+){0,7}|(?:[A-Z]{1,5}[a-z]{2,20}){1,6}|[A-Z]{3,8}\d{3,7}(?=:))["')\]]?[.,:;]?(?=\s|$)/y;
// The bot has no such value to quote.
const NOT_OBTAINED =
  /\b(?:fail\w*|error|unable|could ?n[o']t|can(?:no|')t)\b[^\n.:]{0,20} (?:fetch|get|obtain|acquir|load|read|retriev|request|refresh|renew|creat|generat|issu|exchang|resolv)\w* (?:(?!with |using |from )[\w'-]+ ){0,3}$/i;
const IN_A_SENTENCE = /\b(?<!\b(?:with|using|my|new|old) (?:\w+ )?)(?!(?:with|using|my|new|old) )[A-Za-z\d]+:? $/i;
const FAILURE_CODE = /^E[A-Z]{4,14}$|(?:Error|Exception|_error|_failed|_required|_mismatch|_expired|_revoked)$/;
// As a token's issuer refuses: with a word of RFC 6749, or with a numbered code.
const REFUSAL_CODE = /^(?:invalid|unsupported|unauthorized)_|^[A-Z]+\d+$/;

/** Whether what follows the name, which ends at `end` and comes after `before`, says why something failed. */
export function isReasonAt(text: string, name: string, end: number, before: string): boolean {
  CODE.lastIndex = end;
  const code = CODE.exec(text)?.[1];
  // These are numbers of three digits themselves.
  if (code === undefined || /(?:cv[vc]|pin|code)$/i.test(name)) return false;
  const fault = faultOfName(code);
  const isFault = fault !== undefined;
  if (isFault && /^E[A-Z]+$/.test(code)) return true;
  if (!isFault && code.includes('-')) return false;
  const isStatus = /^(?:HTTP_)?\d/.test(code);
  // Only a person's password is likely to be made of words.
  const isPassword = /pass|pw/i.test(name);
  if (!isPassword && fault === 'auth') return true;
  const namesFailure = isFault || FAILURE_CODE.test(code);
  if (NOT_OBTAINED.test(before)) return isStatus || namesFailure || (!isPassword && REFUSAL_CODE.test(code));
  return IN_A_SENTENCE.test(before) && (isStatus || (!isPassword && namesFailure));
}
