"""Makes the report from stored results, or says how a report on disk differs from it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.claims.catalogue import select
from verify.claims.paper import Paper
from verify.claims.records import run_to_json
from verify.claims.runner import check
from verify.claims.verdict_files import store
from verify.document.blocks import File, Link
from verify.document.html import html_text
from verify.document.markdown import markdown_files
from verify.errors import InputError
from verify.io.files import PathLike, read_text
from verify.io.origin import command_line
from verify.report import naming
from verify.report.author_pages import authors_page
from verify.report.citation import citation_page
from verify.report.claim_pages import claims_page
from verify.report.counterexample_pages import dossier_of, index_page
from verify.report.dependence import dependence_page
from verify.report.dossier import CERTIFICATE, INSTANCE, Dossier
from verify.report.freshness import outdated
from verify.report.ledger import Output
from verify.report.overview import overview_page
from verify.report.stored import CHECK_FILE, Json, Stored, coherent, read_check

DEFAULT_FOLDER = "reports"
_DATA = "data"
_SUMMARY = "report.json"
_COPIED = "id", "place", "role", "statement", "omits", "verdict", "scope", "instances", "sampled"


@dataclass(frozen=True)
class Report:
    page: Path  # the HTML page
    files: list[Path]
    data: Path
    outdated: list[str]  # how the stored results differ from this release's recorded verdicts


def write_report(
    folder: PathLike | None = None,
    data: PathLike | None = None,
    notice: Callable[[str], None] = lambda _: None,
    *,
    files: Sequence[PathLike] = (),
) -> Report:
    """Write the report of the results in `data`: by default `folder`/data, else reports/data.

    With neither, quick results are made and stored in `folder`/data first. With `files` of claims
    the report is about those, and without stored results they are checked afresh.
    """
    papers, folder = select(*files).papers, _folder(folder, files)
    if (stored := _load(folder, data, papers)) is None:
        notice(f"no stored results: making quick ones in {folder / _DATA}")
        stored = _store_quick_results(folder / _DATA, papers)
    outputs = _outputs(stored, folder)
    for output in outputs:
        output.refuse_to_lose_work()
    written = [path for output in outputs for path in output.write()]
    return Report(folder / "index.html", written, stored.folder, list(outdated(stored)))


def stale(
    folder: PathLike | None = None, data: PathLike | None = None, files: Sequence[PathLike] = ()
) -> list[str]:
    """Each way in which the report or its results are out of date. Nothing is written."""
    papers, folder = select(*files).papers, _folder(folder, files)
    if (stored := _load(folder, data, papers)) is None:
        raise InputError(
            f"{folder / _DATA / CHECK_FILE} is missing, so there is nothing to compare"
        )
    return list(outdated(stored)) or [
        fault for output in _outputs(stored, folder) for fault in output.differences()
    ]


def _folder(folder: PathLike | None, files: Sequence[PathLike]) -> Path:
    if folder is None:
        folder = f"{Path(files[0]).with_suffix('')}-report" if files else DEFAULT_FOLDER
    if Path(folder).exists() and not Path(folder).is_dir():
        raise InputError(f"{folder} is a file; give a folder for the report")
    return Path(folder)


def _are_shipped(papers: Sequence[Paper]) -> bool:
    return not any(paper.file for paper in papers)


def _load(folder: Path, data: PathLike | None, papers: Sequence[Paper]) -> Stored | None:
    places = [folder / _DATA if data is None else Path(data)]
    if _are_shipped(papers):
        places.append(Path(DEFAULT_FOLDER, _DATA))
    for place in places:
        if data is not None or (place / CHECK_FILE).exists():
            run = read_check(place / CHECK_FILE)
            if foreign := run["papers"].keys() - {paper.name for paper in papers}:
                raise InputError(
                    f"{place / CHECK_FILE} is about {min(foreign)}, which is not among the papers "
                    "of this report; name its file of claims, or choose another folder"
                )
            return Stored(run, papers, place)
    # An edit to a user's file may change any verdict, so no run of it is kept unasked.
    return None if _are_shipped(papers) else Stored(_quick_run(papers), papers, places[0])


def _quick_run(papers: Sequence[Paper]) -> Json:
    command = command_line("check", *(paper.file.name for paper in papers if paper.file))
    results = check([claim for paper in papers for claim in paper.claims])
    return coherent(run_to_json(results, papers, command, full=False), command)


def _store_quick_results(folder: Path, papers: Sequence[Paper]) -> Stored:
    for chapter in (chapter for paper in papers for chapter in paper.chapters):
        if chapter.make:
            chapter.make(folder)
    # Last, so that an interrupted run is taken up again.
    store(folder / CHECK_FILE, run := _quick_run(papers))
    return Stored(run, papers, folder)


def _outputs(stored: Stored, folder: Path) -> list[Output]:
    home = stored.folder.resolve().parent
    dossiers = {claim["id"]: dossier_of(claim, stored, [home, folder]) for claim in stored.refuted}
    files = _pages(stored, dossiers)
    if home != folder.resolve():
        # The pages link to these files, so a report elsewhere takes a copy.
        for name in (c.folder for paper in stored.papers for c in paper.chapters if c.folder):
            for path in sorted((home / name).glob("[!.]*.*")):
                files[f"{name}/{path.name}"] = read_text(path)
        return [Output(folder, files)]
    outputs = [Output(folder, files)]
    if _are_shipped(stored.papers) and (examples := folder.parent / "small_instances").is_dir():
        instances = {
            f"{key}.json": d.attachments[d.page.stem + INSTANCE] for key, d in dossiers.items()
        }
        outputs.append(Output(examples / "counterexamples", instances))
    return outputs


def _pages(stored: Stored, dossiers: dict[str, Dossier]) -> dict[str, str]:
    summary = _summary(stored, dossiers)
    chapters = [c.page(stored, stored.data.get(c.key)) for p in stored.papers for c in p.chapters]
    before = [*filter(None, [dependence_page(stored), *chapters, index_page(stored)])]
    after = [claims_page(stored), citation_page(stored, File(_SUMMARY, _SUMMARY, summary))]
    contents = [
        Link(page.title[0].lower() + page.title[1:], page.anchor) for page in before + after
    ]
    first = overview_page(stored, contents)
    sections = {key: dossier.section for key, dossier in dossiers.items()}
    papers = [paper for paper in stored.papers if paper.name in stored.check["papers"]]
    letters = [authors_page(paper, stored) for paper in papers]
    files = {path: text for each in dossiers.values() for path, text in each.files().items()}
    refutations = [dossier.page for dossier in dossiers.values()]
    files |= markdown_files([first, *before, *letters, *after, *refutations])
    files["index.html"] = html_text([first, *before, *sections.values(), *letters, *after])
    files[_SUMMARY] = summary
    for paper, letter in zip(papers, letters, strict=True):
        printed = filter(naming.is_printed, stored.claims_of(paper.name))
        evidence = [sections[claim["id"]] for claim in printed if claim["id"] in sections]
        files[f"{letter.stem}.html"] = html_text([letter, *evidence])
    return files


def _summary(stored: Stored, dossiers: dict[str, Dossier]) -> str:
    claims = []
    for claim in stored.check["claims"]:
        own = {"in_paper": naming.is_printed(claim), "formal": claim.get("formal")}
        claims.append({key: claim[key] for key in _COPIED} | own)
        if dossier := dossiers.get(claim["id"]):
            certificate = dossier.page.stem + CERTIFICATE
            claims[-1] |= {
                "refutation": claim.get("refutation"),
                "counterexample": claim["counterexample"]["instance"],
                "page": f"{dossier.page.stem}.md",
                "certificate": certificate if certificate in dossier.attachments else None,
            }
    document = {
        "format": "verify-report",
        "version": 1,
        **{key: stored.check[key] for key in ("tool", "solvers", "command", "full", "papers")},
        "claims": claims,
        **stored.data,
    }
    fields = []
    for key, value in document.items():
        # One claim or run a line reads well in a diff.
        items = value if isinstance(value, list) else [value]
        lines = ",\n  ".join(json.dumps(item) for item in items)
        fields.append(f' "{key}": ' + (f"[\n  {lines}\n ]" if items is value else lines))
    return "{\n" + ",\n".join(fields) + "\n}\n"
