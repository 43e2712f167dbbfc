"""Setting mmlint up in other tools. Each module edits one file of a project, and keeps what that file holds."""
