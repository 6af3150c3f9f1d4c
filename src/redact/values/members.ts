import { quote } from '../../chain/json.js';

export interface MemberKey {
  /** Masked and bounded. */
  shown: string;
  /** As JSON, with its colon. */
  quoted: string;
}

export interface Member {
  key: MemberKey;
  json: string;
}

const FEW_MEMBERS = 12;

/** `Array.sort` has a fixed cost that is a third of a small call's. Members with equal keys keep their order. */
function sortByKey(members: Member[]): void {
  if (members.length > FEW_MEMBERS) return void members.sort((a, b) => (a.key.shown < b.key.shown ? -1 : 1));
  for (let i = 1; i < members.length; i++) {
    const member = members[i]!;
    let at = i;
    for (; at > 0 && member.key.shown < members[at - 1]!.key.shown; at--) members[at] = members[at - 1]!;
    members[at] = member;
  }
}

/** A JSON object with its keys in canonical order. */
export function joinSorted(members: Member[]): string {
  sortByKey(members);
  let json = '';
  for (let i = 0; i < members.length; i++) {
    const { key, json: value } = members[i]!;
    if (i > 0 && key.shown === members[i - 1]!.key.shown) return joinSorted(toldApart(members));
    json += (i > 0 ? ',' : '') + key.quoted + value;
  }
  return `{${json}}`;
}

/** Two keys can become one when they are cut. */
function toldApart(sorted: Member[]): Member[] {
  return sorted.map(({ key, json }, i) => {
    const shown = key.shown === sorted[i - 1]?.key.shown ? `${key.shown} (${i})` : key.shown;
    return { key: { shown, quoted: `${quote(shown)}:` }, json };
  });
}
