"""The parts of an HTML page that opens offline and prints cleanly. Every text is escaped here."""

from collections.abc import Iterable

import pandas as pd

from explorer.base.wording import percent
from explorer.draw.shapes import Picture
from explorer.explain.briefing import TextTable
from explorer.export.svg import escaped, svg_of

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
@page { size: landscape; margin: 12mm; }
body { font: 15px/1.45 Arial, sans-serif; color: #1C2733; background: #FFF; max-width: 1100px;
  margin: 1.5rem auto; padding: 0 1.5rem; overflow-wrap: break-word; print-color-adjust: exact; }
h1 { font-size: 1.7rem; margin: 0 0 0.4rem; }
h2 { font-size: 1.2rem; margin: 1.4rem 0 0.4rem; break-after: avoid; }
p, ul { margin: 0.4rem 0; }
.lead { font-size: 1.1rem; }
.note { color: #5F6B78; font-size: 0.85rem; break-before: avoid; }
.beside { display: flex; flex-wrap: wrap; gap: 0 2.5rem; }
.beside > * { flex: 1 1 380px; min-width: 0; }
section, figure, tr { break-inside: avoid; }
section.long { break-inside: auto; }
figure { margin: 0.5rem 0; }
svg { display: block; max-width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.3rem 0.55rem; border-bottom: 1px solid #DDE2E8; text-align: right; vertical-align: top; }
th { vertical-align: bottom; border-bottom-color: #5F6B78; }
td { white-space: nowrap; }
.words { text-align: left; white-space: normal; padding-left: 0; }
.bar { width: 45%; }
.bar div { height: 1em; margin-top: 0.2em; background: #0072B2; }
@media print {
  html { font-size: 14px; }
  body { font-size: 1rem; margin: 0; padding: 0; max-width: none; }
  svg { max-height: 145mm; }
}
</style>"""


def page(title: str, parts: Iterable[str]) -> str:
    top = f"{_HEAD}\n<title>{escaped(title)}</title>\n<h1>{escaped(title)}</h1>"
    return "\n".join([top, *filter(None, parts), "</html>\n"])


def section(heading: str, *parts: str, long: bool = False) -> str:
    """Only a long one may be broken across printed pages."""
    start = '<section class="long">' if long else "<section>"
    return "\n".join([start, f"<h2>{escaped(heading)}</h2>", *parts, "</section>"])


def beside(*parts: str) -> str:
    return "\n".join(['<section class="beside">', *(f"<div>{part}</div>" for part in parts), "</section>"])


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escaped(text)}</p>' if text else ""


def bullets(texts: Iterable[str]) -> str:
    return "\n".join(["<ul>", *(f"<li>{escaped(text)}</li>" for text in texts), "</ul>"])


def figure(picture: Picture) -> str:
    return f"<figure>{svg_of(picture)}</figure>"


def table(content: TextTable) -> str:
    def line(cells: list[str], tag: str) -> str:
        starts = [f'<{tag} class="words">'] * content.n_wordy + [f"<{tag}>"] * (len(cells) - content.n_wordy)
        filled = (f"{start}{escaped(cell)}</{tag}>" for start, cell in zip(starts, cells, strict=True))
        return f"<tr>{''.join(filled)}</tr>"

    rows = [f"<thead>{line(content.headings, 'th')}</thead>", *(line(row, "td") for row in content.rows)]
    return "\n".join(["<table>", *rows, "</table>", paragraph(content.note, "note")])


def bars(shares: pd.Series) -> str:
    rows = (
        f'<tr><td class="words">{escaped(name)}</td><td>{escaped(percent(share))}</td>'
        f'<td class="bar"><div style="width: {100 * share / shares.max():.0f}%"></div></td></tr>'
        for name, share in shares.items()
    )
    return "\n".join(['<table style="width: 100%">', *rows, "</table>"])
