"""Keep a notebook readable with no kernel, by saving each widget as the picture behind it."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop the links to live widgets that have a stand-in. Reopened, they would be errors."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop(WIDGET_VIEW, None)


def on_save(model: dict[str, Any], **_: Any) -> None:
    """The same, as a `pre_save_hook` of Jupyter Server."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
