"""A message for a user who has no console. The system shows it, since Qt may be what has failed."""

import ctypes
import shutil
import subprocess
import sys

from ml_explorer.common.text import _

_TITLE = "ML Explorer"
_ERROR_ICON_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR, MB_SETFOREGROUND
_MAC_DIALOG = f"""on run given
display dialog (item 1 of given) default answer (item 2 of given) with title "{_TITLE}" buttons {{"OK"}}
end run"""


def alert(message: str, details: str = "") -> None:
    """Waits until it is closed. The details can be copied."""
    text = f"{message}\n\n{details}".strip()
    print(text, file=sys.stderr)
    if sys.platform == "win32":
        hint = "\n\n" + _("Press Ctrl+C to copy this message.") if details else ""
        ctypes.windll.user32.MessageBoxW(None, text + hint, _TITLE, _ERROR_ICON_IN_FRONT)
    elif sys.platform == "darwin":
        subprocess.run(["osascript", "-e", _MAC_DIALOG, message, details], capture_output=True)
    else:
        viewers = (
            ["zenity", "--text-info", "--title", _TITLE],
            ["kdialog", "--title", _TITLE, "--textbox", "/dev/stdin"],
            ["xmessage", "-center", "-file", "-"],
        )
        if viewer := next((each for each in viewers if shutil.which(each[0])), None):
            subprocess.run(viewer, input=text.encode(errors="replace"), capture_output=True)
