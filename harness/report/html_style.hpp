#pragma once

#include <string_view>

namespace warpcheck {

inline constexpr std::string_view style_sheet = R"(
:root { color-scheme: light dark;
  --ink: #1c2128; --faint: #667080; --paper: #fff; --panel: #f4f6f8; --rule: #d3d9e0;
  --pass: #d7f2dd; --pass-ink: #11572a; --fail: #c42b2b; --mixed: #ffdcd6; --mixed-ink: #8c1414;
  --idle: #fbeec4; --idle-ink: #644a00; --stored: #e5eefb; }
@media (prefers-color-scheme: dark) { :root {
  --ink: #e4e9ef; --faint: #98a2b0; --paper: #12161c; --panel: #1c222b; --rule: #39424f;
  --pass: #173d24; --pass-ink: #9be3ad; --mixed: #55201d; --mixed-ink: #ffb8ae;
  --idle: #43360d; --idle-ink: #f3d77c; --stored: #1d2f4a; } }
body { margin: 0 auto; padding: 1rem; max-width: 70rem; color: var(--ink); background: var(--paper);
  font: 16px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: .5rem 0; }
h2 { font-size: 1.1rem; display: inline; }
h3 { font-size: 1rem; margin: 1.2rem 0 .4rem; }
a { color: inherit; }
small, figcaption, .legend { color: var(--faint); font-size: .85rem; font-weight: normal; }
pre, code, .picture table { font: .82rem/1.45 ui-monospace, monospace; }
pre { margin: .4rem 0; padding: .6rem; background: var(--panel); border-radius: 4px; white-space: pre-wrap; }
code { display: inline-block; margin: 2px; padding: 1px 5px; background: var(--panel); border-radius: 4px; }
table { border-collapse: collapse; }
figure { margin: .6rem 0; min-width: 0; max-width: 100%; }
details { border-top: 1px solid var(--rule); padding: .7rem 0; }
summary { cursor: pointer; }
.scroll { overflow-x: auto; overflow-wrap: normal; }
.pass { background: var(--pass); color: var(--pass-ink); }
.fail { background: var(--fail); color: #fff; }
.mixed { background: var(--mixed); color: var(--mixed-ink); }
.not-run { background: var(--idle); color: var(--idle-ink); }
.verdict, .legend span, .sizes li { padding: 1px 7px; border-radius: 4px; white-space: nowrap; }
.verdicts { width: 100%; margin: 1rem 0 1.5rem; }
.verdicts td, .verdicts th { padding: .25rem .6rem .25rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--rule); }
.verdicts :is(td, th):nth-child(odd) { overflow-wrap: normal; }
.maps { display: flex; flex-wrap: wrap; gap: 0 2rem; }
.shapes table { border-collapse: separate; border-spacing: 2px; font-size: .7rem; }
.shapes td, .shapes th { min-width: 1.3rem; height: 1.3rem; padding: 0; text-align: center; border-radius: 3px; }
.shapes td:empty { background: var(--panel); }
.sizes { flex: 1 1 18rem; }
.sizes ul { display: flex; flex-wrap: wrap; gap: 3px; margin: 3px 0; padding: 0; list-style: none; font-size: .8rem; }
.picture th { color: var(--faint); font-weight: normal; padding: 1px 7px; text-align: right; white-space: nowrap; }
.picture td { padding: 1px 7px; text-align: right; white-space: nowrap; }
.picture .zero { color: var(--faint); }
.picture .value { font-weight: bold; }
.picture .entry.zero, .picture .entry.value { background: var(--stored); }
.picture td.edge, .picture .entry + .beside { border-left: 1px solid var(--faint); }
.picture tr.edge .entry { border-top: 1px solid var(--faint); }
.picture tr:last-child .entry { border-bottom: 1px solid var(--faint); }
.picture .blamed th, .picture .blamed td.entry { background: var(--mixed); }
.picture td.wrong { background: var(--fail); color: #fff; font-weight: bold; }
.source pre { white-space: pre; width: max-content; min-width: calc(100% - 1.2rem); }
.source mark { background: var(--mixed); color: var(--mixed-ink); }
.replay { user-select: all; }
)";

}  // namespace warpcheck
