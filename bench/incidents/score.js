// A truth maps a path in `blackbox report --json` to a value, a pattern or a list of either. Two keys are special:
// `says` must match the verdict or the fix, and `neverAdvises` must not match the fix. Where the bug report
// leaves room for two answers, the truth is a list, and the best grade counts.

export const HEALTHY = { 'verdict.ok': true };

/** The truth of a failure. `root` holds what must be true of the report's root. */
export function failure(root, more) {
  const paths = Object.entries(root).map(([key, value]) => [`root.${key}`, value]);
  return { 'verdict.ok': false, blamed: true, ...Object.fromEntries(paths), ...more };
}

function matches(wanted, found) {
  if (Array.isArray(wanted)) return wanted.some((each) => matches(each, found));
  return wanted instanceof RegExp ? found !== undefined && wanted.test(found) : wanted === found;
}

const valueAt = (report, path) => path.split('.').reduce((value, key) => value?.[key], report);
const isOfRoot = ([path]) => path.startsWith('root.') || path === 'run';

/** What a lead's lines would be as a report's root. */
function rootsOfLead({ lines }, report, trail) {
  const remembered = trail.failingTools?.map((failing) => ({ ...failing, ok: false })) ?? [];
  const open = report.inFlight.map(({ n }) => n);
  return lines.flatMap((n) => {
    const line = [...trail.entries, ...remembered, ...(trail.openCalls ?? [])].find((each) => each.n === n);
    const code = open.includes(n) ? 'IN_FLIGHT' : line?.ok ? 'slow' : (line?.code ?? 'ERROR');
    return line ? [{ root: { tool: line.tool, code, fault: line.fault }, run: line.run }] : [];
  });
}

function scoreAgainst(truth, report, trail) {
  const { verdict, root, leads, fix } = report;
  const { blamed, says, neverAdvises, 'verdict.ok': ok, ...paths } = truth;
  const holds =
    (holder) =>
    ([path, wanted]) =>
      matches(wanted, valueAt(holder, path));
  const ofRoot = Object.entries(paths).filter(isOfRoot);
  const isBlaming = verdict.ok !== true && Boolean(root && !root.recovered);
  const hasVerdict = matches(ok, verdict.ok);
  const isRoot = hasVerdict && (!blamed || isBlaming) && ofRoot.every(holds(report));
  const leadRoots = blamed ? leads.slice(0, 2).flatMap((lead) => rootsOfLead(lead, report, trail)) : [];
  // A root that is only the fact itself, with its cause left open, blames nothing.
  const blamesCause = isBlaming && !/cause was not recorded/.test(verdict.text);
  const isAbsent = ([path]) => valueAt(report, path) === undefined;
  const isInnocent = blamesCause && (ok === true || !ofRoot.every((each) => holds(report)(each) || isAbsent(each)));
  return {
    found: isRoot ? 'root' : leadRoots.some((each) => ofRoot.every(holds(each))) ? 'lead' : 'missed',
    misleads: [
      !hasVerdict && verdict.ok !== null && `a wrong ok: ${verdict.ok}`,
      isInnocent && 'an innocent root',
      neverAdvises && matches(neverAdvises, fix) && 'harmful advice',
    ].filter(Boolean),
    lacks: [
      ...Object.entries(paths).flatMap((each) => (isOfRoot(each) || holds(report)(each) ? [] : each[0])),
      ...(says && !matches(says, `${verdict.text} ${fix}`) ? [String(says)] : []),
    ],
  };
}

/**
 * `found`: the expected answer is the `root`, one of the first two leads (`lead`), or `missed`. For a healthy bot the
 * answer is a good verdict. `misleads` lists what the report says that is false, and `lacks` the details it leaves out.
 */
export function score({ truth }, report, trail) {
  const badness = ({ found, misleads }) => 3 * misleads.length + ['root', 'lead', 'missed'].indexOf(found);
  const scores = [truth].flat().map((each) => scoreAgainst(each, report, trail));
  return scores.sort((a, b) => badness(a) - badness(b))[0];
}
