"""One module for each output format. Each but `full` has `render(result) -> str`."""

FORMATS = ("full", "concise", "json", "sarif", "github", "html")
