"""The label guard: checking each batch's labels while training runs."""
