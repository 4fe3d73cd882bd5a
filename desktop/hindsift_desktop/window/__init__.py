"""The main window: its frame, menus and the wiring between its panes."""
