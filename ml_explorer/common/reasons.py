"""Why a file could not be read or written, in the user's language."""

import errno
import sys

from ml_explorer.common.text import Message, verbatim

# Windows locks a file that Excel has open, and then says only that permission is denied.
_LOCKED = Message("it may be open in another program, such as Excel, or you may not have permission")
_REASONS = {
    errno.EACCES: Message("you do not have permission"),
    errno.EPERM: Message("you do not have permission"),
    errno.ENOENT: Message("there is no such file or folder"),
    errno.EISDIR: Message("it is a folder"),
    errno.ENOSPC: Message("the disk is full"),
    errno.EROFS: Message("the disk is read-only"),
}


def reason(error: OSError) -> Message:
    """The end of a sentence, without its full stop."""
    if sys.platform == "win32" and error.errno == errno.EACCES:
        return _LOCKED
    return _REASONS.get(error.errno or 0) or verbatim(error.strerror or str(error))
