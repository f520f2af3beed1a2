"""The main window, its menus and its bars. It knows no topic by name."""
