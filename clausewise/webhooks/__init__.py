"""Tell other programs what happens in a project. See docs/reference/webhooks.md."""
