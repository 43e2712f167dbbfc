"""The language server. It reads configs as the rest of mmlint does, and never runs one."""
