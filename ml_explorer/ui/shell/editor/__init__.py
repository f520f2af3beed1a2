"""The lesson editor: a dialog beside the live window, which writes all that a lesson file can hold."""
