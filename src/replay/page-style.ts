import { PALETTE } from './tones.js';

const BADGES = (['orange', 'blue', 'grey', 'teal', 'purple'] as const)
  .map(
    (tone) => `.badge.${tone} { background: color-mix(in srgb, ${PALETTE[tone].hex} 86%, black) }
.bars.${tone} { fill: color-mix(in srgb, ${PALETTE[tone].hex} 78%, white) }`,
  )
  .join('\n');

const COLORS = `
:root {
  --page: #f6f7f9; --panel: #fff; --sunk: #f1f3f6; --rule: #dfe3e8; --ink: #1b1f27; --dim: #5d6675;
  --red: #c22a2a; --yellow: #8a6100; --green: #1c7a3d; --focus: #1765d8; --gold: #f2b824;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1115; --panel: #171a21; --sunk: #1f232c; --rule: #2c313c; --ink: #e6e9ef; --dim: #98a1b1;
    --red: #ff7b72; --yellow: #e8bd4a; --green: #62c982; --focus: #6cabff;
  }
}
.red { color: var(--red) } .yellow { color: var(--yellow) } .green { color: var(--green) } .dim { color: var(--dim) }
${BADGES}`;

const FRAME = `
* { box-sizing: border-box; margin: 0 }
[hidden] { display: none !important }
body { max-width: 1160px; margin: auto; padding: 28px 24px 48px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; word-break: keep-all }
header { display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: end; justify-content: space-between }
.brand { font-size: 12px; font-weight: 700; letter-spacing: .1em }
.brand::before { content: '● '; color: var(--red) }
.brand span { color: var(--dim); text-transform: uppercase }
h1 { font-size: 26px; line-height: 1.3 }
h2 { font-size: 16px } h3 { font-size: 13px; color: var(--dim); margin: 12px 0 4px }
#about { flex-basis: 100%; font-size: 14px }
#verdict { padding: 3px 12px; border-radius: 99px; font-size: 14px; font-weight: 600;
  background: color-mix(in srgb, currentColor 10%, transparent); border: 1px solid color-mix(in srgb, currentColor 35%, transparent) }
section, noscript { display: block; margin-top: 16px; padding: 16px 20px; background: var(--panel);
  border: 1px solid var(--rule); border-radius: 10px }
.text { font: 13px/1.7 var(--mono) } .text + h2 { margin: 12px 0 4px }
samp { display: block; font: inherit; white-space: pre-wrap; padding-left: 2ch; text-indent: -2ch }
.bar { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; font-size: 14px }
.bar > :first-child { margin-right: auto }
button, input[type=search] { font: inherit; color: inherit; min-height: 34px; padding: 4px 12px; background: var(--panel);
  border: 1px solid var(--rule); border-radius: 7px }
button { cursor: pointer; white-space: nowrap } button:hover, button[aria-pressed=true] { background: var(--sunk) }
button[aria-pressed=false] { color: var(--dim); border-color: transparent }
button[aria-disabled=true] { opacity: .4; cursor: default; background: none }
input[type=search] { width: 290px } label { display: flex; gap: 6px; align-items: center; padding: 0 4px }
:focus-visible { outline: 2px solid var(--focus); outline-offset: 1px }
kbd { font: 11px var(--mono); margin: 0 4px; padding: 1px 5px; color: var(--dim); border: 1px solid var(--rule); border-radius: 4px }
.badge { display: inline-block; max-width: 100%; padding: 0 7px; border-radius: 5px; color: #fff; font: 600 12px/20px var(--mono);
  overflow: hidden; text-overflow: ellipsis; white-space: nowrap; vertical-align: top }
.root { display: inline-block; margin-left: 8px; padding: 0 7px; border-radius: 5px; background: var(--gold); color: #231a00;
  font: 700 11px/20px system-ui, sans-serif; white-space: nowrap; vertical-align: top }`;

const LANES = `
.lanes { display: grid; grid-template-columns: fit-content(26%) minmax(0, 1fr) auto; gap: 0 10px; margin-top: 8px }
.lanes > div { min-width: 0; padding-top: 20px } .lanes p { display: flex; height: 30px; align-items: end; padding-bottom: 3px }
.lanes .longest { padding: 0; font-size: 12px } .longest p { justify-content: end } .longest p:first-child { height: 20px; padding: 0 }
svg { display: block; width: 100%; cursor: pointer; font: 11px var(--mono) } svg text { fill: var(--dim) }
.tracks { stroke: var(--rule) } .bars.red { fill: var(--red) } .lead-up { fill: var(--red); opacity: .07 }
.cursor { stroke: var(--red); fill: var(--red) } .breaks { stroke: var(--yellow); stroke-width: 2; stroke-dasharray: 4 3 }
.incidents { fill: var(--red); stroke: var(--panel) } .crosses { stroke: var(--panel); stroke-width: 1.5 }
.guards { fill: var(--panel); stroke: var(--yellow); stroke-width: 1.5 }
.root-mark { fill: var(--gold); stroke: var(--panel) }
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; margin-top: 6px; font-size: 13px }`;

const LINES = `
table { width: 100%; table-layout: fixed; border-collapse: collapse; font: 13px/20px var(--mono) }
#lines table { margin: 12px 0 }
th { text-align: left; color: var(--dim); font: 600 12px/20px system-ui, sans-serif }
th, td { padding: 6px 8px; vertical-align: top; overflow: hidden; border-bottom: 1px solid var(--rule) }
tbody tr { cursor: pointer } tbody tr:hover { background: var(--sunk) }
tr.incident, .card { background: color-mix(in srgb, var(--red) 7%, transparent) }
tr.break { background: color-mix(in srgb, var(--gold) 14%, transparent) }
td button { min-height: 0; padding: 0; border: 0; background: none; color: var(--focus) }
.n { width: 70px } .time { width: 84px } .tool { width: 18% } .latency { width: 84px; text-align: right } .outcome { width: 18% }
td.time, td.latency { color: var(--dim) } .incident .outcome { font-weight: 700 }
.card { margin-top: 16px; scroll-margin: 12px; padding: 14px 16px; border: 1px solid var(--red); border-left-width: 5px; border-radius: 8px }
.card > * + * { margin-top: 8px } .card strong { font-size: 15px; line-height: 20px } .card .call { font: 13px/20px var(--mono) }
.card .message { font-size: 16px } .card button { border-color: color-mix(in srgb, var(--red) 30%, transparent); background: none }
dl { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: 4px 16px }
dt { font-weight: 700 } #incident dl { margin: 14px 0 0 21px } dd { white-space: pre-wrap }
dialog { width: 860px; margin: auto; padding: 16px 20px; background: var(--panel); color: inherit;
  border: 1px solid var(--rule); border-radius: 12px }
dialog::backdrop { background: #0009 } dialog dl { gap: 0 16px; font: 13px/1.6 var(--mono) } dialog dt { font-weight: 400 }`;

const PHONE = `
@media (max-width: 720px) {
  body { padding: 16px 10px } section, dialog { padding: 12px } h1 { font-size: 21px } .text { font-size: 12px }
  button, input[type=search] { min-height: 40px } input[type=search] { order: 1; width: 100%; font-size: 16px }
  kbd, thead, .longest { display: none } .lanes { grid-template-columns: fit-content(32%) minmax(0, 1fr); gap: 0 4px }
  table, tbody { display: block }
  tr { display: grid; grid-template: 'tool tool tool outcome' 'text text text text' 'n time . latency' / auto auto 1fr auto;
    gap: 1px 10px; padding: 8px 6px; border-bottom: 1px solid var(--rule) }
  tr > td[class] { width: auto; padding: 0; border: 0 } td:empty { display: none }
  .tool { grid-area: tool } .outcome { grid-area: outcome; text-align: right } .description { grid-area: text }
  .n { grid-area: n } .time { grid-area: time } .latency { grid-area: latency } .n, .time, .latency { font-size: 12px }
  td button { min-height: 0 } .card { padding: 12px } #incident dl { margin-left: 0 }
}`;

export const PAGE_STYLE = COLORS + FRAME + LANES + LINES + PHONE;
