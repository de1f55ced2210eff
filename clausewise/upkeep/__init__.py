"""How a server looks after itself. See docs/guides/administrator/backups.md."""
