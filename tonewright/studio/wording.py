"""Messages for an editor, who sees the page's controls and no command line."""

import re

_CONTROLS = {
    "encoding": "Encoding",
    "sheet": "Sheet",
    "include": "Also state",
    "exclude": "Leave out",
    "fields": "Write",
    "mapping": "Column mapping",
    "reference": "Reference text",
    "phrasebook": "Phrasebook",
}
_SAVE_A_MAPPING = re.compile(r"Save this as .* --mapping \S+\.yaml")
_FLAG = re.compile(r"(?:\b([Pp]ass|[Ll]eave out) )?(?<![\w-])--([a-z][a-z-]*)(?: [A-Z]{3,}\b)?")


def with_control_names(message: object) -> str:
    """With the name of a control in place of each command-line flag."""

    def control(found: re.Match[str]) -> str:
        if found[2] not in _CONTROLS:
            return found[0]
        verbs = {"pass": "use ", "Pass": "Use ", "leave out": "clear ", "Leave out": "Clear "}
        return f"{verbs.get(found[1], '')}“{_CONTROLS[found[2]]}”"

    text = _SAVE_A_MAPPING.sub("Correct this, and paste it into --mapping", str(message))
    return _FLAG.sub(control, text)
