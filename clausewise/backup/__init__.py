"""The whole server as one file, and upgrades that can be taken back. See docs/backups.md."""
