import { markup } from './markup.ts';

export const STYLE = markup`
* { box-sizing: border-box; margin: 0; print-color-adjust: exact; }
body { max-width: 1120px; margin: 0 auto; padding: 40px 32px; background: #fff; color: #171a20;
  font: 13px/1.45 Inter, system-ui, -apple-system, 'Segoe UI', sans-serif; font-variant-numeric: tabular-nums; }
h1 { font-size: 24px; letter-spacing: -0.01em; }
h2 { margin: 28px 0 6px; font-size: 15px; }
h3 { font-size: 13px; }
h1, h3, p, li, dd, figcaption { overflow-wrap: anywhere; }
h2, h2 + p, h3 { break-after: avoid; }
ul { padding-left: 18px; }
li { margin: 3px 0; break-inside: avoid; }
header { padding-bottom: 14px; border-bottom: 2px solid; }
header p { margin-top: 4px; }
.muted, dt, thead th { color: #606877; }
.concern { color: #bd2a2f; font-weight: 600; }
.gaps { margin-top: 16px; padding: 10px 14px; border-left: 3px solid #c98a1b; background: #fdf7ea; }
.gaps h2 { margin-top: 0; font-size: 13px; }
.figures { display: flex; flex-wrap: wrap; gap: 12px 20px; margin: 16px 0 6px; break-inside: avoid; }
.figures > div { flex: 1; }
.figures .value { font-size: 20px; font-weight: 600; white-space: nowrap; }
.charts { display: grid; grid-template-columns: 1fr 1fr; gap: 20px 36px; margin-top: 24px; }
figure { min-width: 0; break-inside: avoid; }
figcaption { margin-bottom: 6px; font-weight: 600; }
.legend span { display: inline-block; margin-right: 14px; color: #464d5a; }
.legend i { display: inline-block; width: 8px; height: 8px; margin-right: 5px; background: currentcolor; }
svg { display: block; width: 100%; max-width: 37em; margin: 4px 0; }
svg text { fill: #464d5a; font-size: 11px; }
svg rect { fill: currentcolor; }
svg line { stroke: #dfe3e9; }
svg path { fill: none; stroke: currentcolor; stroke-linecap: round; stroke-linejoin: round; }
.track { color: #f0f2f5; } .grey { color: #8b93a1; } .blue { color: #1f62c9; } .orange { color: #c9601a; }
.teal { color: #0c8486; } .pink { color: #b02a73; } .violet { color: #6b46c9; } .green { color: #1f7236; }
.amber { color: #b07a08; } .red { color: #bd2a2f; }
table { width: 100%; margin-top: 8px; border-collapse: collapse; }
th, td { padding: 5px 8px; border-bottom: 1px solid #e5e8ed; text-align: left; vertical-align: top; }
td { min-width: 7em; overflow-wrap: anywhere; }
thead th { border-bottom-color: #8b93a1; font-size: 0.92em; vertical-align: bottom; }
tr { break-inside: avoid; }
.number { text-align: right; }
td.number, td.time, td.flag { min-width: 0; white-space: nowrap; }
.total { break-before: avoid; }
.total td { border-top: 1px solid #171a20; border-bottom: 0; font-weight: 600; }
article { margin-top: 10px; border: 1px solid #ced3db; border-radius: 6px; break-inside: avoid; }
article h3 { padding: 6px 12px; border-bottom: 1px solid #e5e8ed; background: #f5f6f8; border-radius: 6px 6px 0 0; }
article dl { display: grid; grid-template-columns: 11em 1fr; gap: 3px 12px; padding: 8px 12px; }
footer { margin-top: 28px; }
@page { margin: 14mm 14mm 16mm; @bottom-right { content: counter(page) ' / ' counter(pages); font: 9px sans-serif; } }
@media print { body { max-width: none; padding: 0; font-size: 10px; } h3 { font-size: 11px; } th, td { padding: 4px 5px; } }
`;
