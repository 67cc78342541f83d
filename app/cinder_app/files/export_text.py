"""What the command line and the window both say of an export."""

from cinder import printable
from cinder.export import ExportReport


def summary(report: ExportReport) -> str:
    """Returns one sentence on what became of the files."""
    counts = {
        "written": report.written,
        "unchanged": report.unchanged,
        "removed": report.removed,
        "kept": report.kept,
    }
    (first, *rest) = [(len(names), verb) for verb, names in counts.items() if names or verb == "written"]
    parts = [f"{first[0]} file{'s' * (first[0] != 1)} written", *(f"{count} {verb}" for count, verb in rest)]
    return f"Exported to {printable(report.folder)}: {', '.join(parts)}."


def warnings_of(report: ExportReport, cure: str) -> list[str]:
    """Returns a message for each edited file that the export kept, or replaced."""
    kept = (
        f"{printable(name)} has been edited, so it was kept, and may not match the project. {cure}"
        for name in report.kept
    )
    replaced = (f"an edited file was replaced; your version is {printable(name)}." for name in report.backups)
    return [*kept, *replaced]
